// Drops arrivals early, by class, as the average length of a queue grows.
// packet: 02000000000102000000000288b5000000c8020001c8040002c8060000c8080001c80a0002c80c0000c80e0001c8100002c8120000c8140001c8160002c8180000c81a0001c81c0002c81e0000c8200001c8220002c8240000c8260001c8280002c82a0000c82c0001c82e0002c8300000c8320001c8340002c8360000c8380001c83a0002c83c0000c83e0001c8400002c8420000c8440001c8460002c8480000c84a0001c84c0002c84e0000c8
// returns: 15810599

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define CLASSES 3
#define SCALE 256

struct arrival {
  __u16 time;
  __u8 class, cells;
};

struct curve {
  __u32 low, high, max_chance;
};

struct queue {
  __u32 length, average;
  __u16 last;
  __u32 credit[CLASSES];
};
struct curve curves[CLASSES] = {
    {500, 2000, 128}, {1000, 3000, 64}, {2500, 5000, 32}};
__u32 drain_rate = 30;

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct queue);
} queues SEC(".maps");

static bool should_drop(struct queue *q, __u32 class) {
  const struct curve *c = &curves[class];
  __u32 average = q->average / SCALE;
  if (average < c->low) {
    q->credit[class] = 0;
    return false;
  }
  if (average >= c->high)
    return true;
  // Chances add up, so that the drops are evenly spaced.
  q->credit[class] +=
      (__u64)c->max_chance * (average - c->low) / (c->high - c->low);
  if (q->credit[class] < SCALE)
    return false;
  q->credit[class] -= SCALE;
  return true;
}

SEC("xdp")
int weighted_red(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 key = 0, drops[CLASSES] = {};
  struct queue *q = bpf_map_lookup_elem(&queues, &key);
  if (!q)
    return 0;
  for (struct arrival *a = data + ETH_HLEN; (void *)(a + 1) <= data_end; a++) {
    __u32 class = a->class < CLASSES ? a->class : 0;
    __u64 drained = (__u64)(__u16)(a->time - q->last) * drain_rate;
    q->length = drained < q->length ? q->length - drained : 0;
    q->last = a->time;
    q->average += ((__s64)q->length * SCALE - q->average) / 8;
    if (should_drop(q, class))
      drops[class]++;
    else
      q->length += a->cells;
  }
  return (q->length << 12 | drops[2] << 8 | drops[1] << 4 | drops[0]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
