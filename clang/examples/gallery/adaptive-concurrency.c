// Raises and lowers a service's limit on requests in flight as its latency changes.
// packet: 02000000000102000000000288b5010000000000000001000000000000000100000000000000010000000000000001000000000000000100010064000000010001006e00000001000000000000000100000000000000010000000000000001000100840300000100000000000000010001006900000001000100640000000100000000000000
// returns: 257539

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define ONE 256
#define MIN_LIMIT (2 * ONE)
#define MAX_LIMIT (200 * ONE)

struct event {
  __u16 service, finished;
  __u32 latency;
};

struct limiter {
  struct bpf_spin_lock lock;
  __u32 limit, in_flight, fastest;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, struct limiter);
} limiters SEC(".maps");

static bool admit(struct limiter *l) {
  bpf_spin_lock(&l->lock);
  bool room = l->in_flight < l->limit / ONE;
  if (room)
    l->in_flight++;
  bpf_spin_unlock(&l->lock);
  return room;
}

static void finish(struct limiter *l, __u32 latency) {
  bpf_spin_lock(&l->lock);
  if (!l->fastest || latency < l->fastest)
    l->fastest = latency;
  if (latency / 2 > l->fastest)
    l->limit -= l->limit / 4;
  else if (l->limit && l->in_flight * 2 >= l->limit / ONE)
    l->limit += ONE * ONE / l->limit;
  if (l->limit < MIN_LIMIT)
    l->limit = MIN_LIMIT;
  if (l->limit > MAX_LIMIT)
    l->limit = MAX_LIMIT;
  if (l->in_flight)
    l->in_flight--;
  bpf_spin_unlock(&l->lock);
}

SEC("tc")
int adaptive_concurrency(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 shed = 0, limit = 0;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    __u32 service = e->service;
    struct limiter *l = bpf_map_lookup_elem(&limiters, &service);
    if (!l) {
      struct limiter fresh = {.limit = 4 * ONE};
      bpf_map_update_elem(&limiters, &service, &fresh, BPF_NOEXIST);
      if (!(l = bpf_map_lookup_elem(&limiters, &service)))
        continue;
    }
    if (e->finished)
      finish(l, e->latency);
    else
      shed += !admit(l);
    limit = l->limit;
  }
  return (limit << 8 | shed) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
