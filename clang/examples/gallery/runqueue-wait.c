// Measures how long tasks wait between their wakeup and getting a CPU.
// packet: 02000000000102000000000288b5e803000000000000000000002900000000000000000000006e67696e780000000000000000000000b80b000000000000000000002a00000000000100000000006a6176610000000000000000000000002823000000000000070000002900000001010000000000006e67696e7800000000000000000000005831260000000000000000002a00000001000100000000006a61766100000000000000000000000040ac270000000000290000000700000001000000000000006b776f726b65722f303a310000000000
// returns: 5099000

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CPUS 16
#define SLOW_NS 1000000

enum { WAKEUP, SWITCH };

struct sched_record {
  __u64 time;
  __u32 previous, next;
  __u8 kind, preempted;
  __u16 cpu;
  __u32 reserved;
  char comm[16];
};

struct slow_event {
  __u64 waited;
  __u32 pid, behind;
  char comm[16];
};

struct {
  __u64 waits, nanoseconds;
} totals[CPUS];

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u32);
  __type(value, __u64);
} queued SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} slow SEC(".maps");

static __u64 on_switch(const struct sched_record *r) {
  __u32 previous = r->previous, next = r->next;
  __u64 now = r->time;
  if (r->preempted && previous)
    bpf_map_update_elem(&queued, &previous, &now, BPF_ANY);
  __u64 *since = bpf_map_lookup_elem(&queued, &next);
  if (!since)
    return 0;
  __u64 waited = now - *since;
  bpf_map_delete_elem(&queued, &next);
  if (r->cpu < CPUS) {
    totals[r->cpu].waits++;
    totals[r->cpu].nanoseconds += waited;
  }
  if (waited >= SLOW_NS) {
    struct slow_event *e = bpf_ringbuf_reserve(&slow, sizeof(*e), 0);
    if (e) {
      e->waited = waited;
      e->pid = next;
      e->behind = previous;
      __builtin_memcpy(e->comm, r->comm, sizeof(e->comm));
      bpf_ringbuf_submit(e, 0);
    }
  }
  return waited;
}

SEC("xdp")
int runqueue_wait(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u64 total = 0;
  for (struct sched_record *r = data + ETH_HLEN; (void *)(r + 1) <= data_end;
       r++) {
    if (r->kind == SWITCH) {
      total += on_switch(r);
    } else if (r->kind == WAKEUP) {
      __u32 pid = r->next;
      __u64 now = r->time;
      bpf_map_update_elem(&queued, &pid, &now, BPF_NOEXIST);
    }
  }
  return total & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
