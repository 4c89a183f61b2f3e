// Keeps the slowest database queries seen so far in a binary heap.
// packet: 02000000000102000000000288b5050000000000000073656c656374203000000000000000009c0300000100000073656c656374203100000000000000004b0300000200000073656c65637420320000000000000000fa0200000300000073656c65637420330000000000000000a90200000400000073656c65637420340000000000000000580200000500000073656c65637420350000000000000000070200000600000073656c65637420360000000000000000b60100000700000073656c65637420370000000000000000650100000800000073656c65637420380000000000000000140100000900000073656c65637420390000000000000000c30000000a00000073656c65637420313000000000000000720000000b00000073656c65637420313100000000000000210000000c00000073656c65637420313200000000000000b80300000d00000073656c65637420313300000000000000
// returns: 70666

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define KEPT 10

struct query {
  __u32 microseconds, session;
  char text[16];
};

struct heap {
  __u32 size;
  struct query items[KEPT];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct heap);
} heaps SEC(".maps");

// The root is the fastest of the queries kept.
static void offer(struct heap *h, const struct query *q) {
  __u32 i;
  if (h->size < KEPT) {
    i = h->size++;
    while (i > 0 && h->items[(i - 1) / 2].microseconds > q->microseconds) {
      h->items[i] = h->items[(i - 1) / 2];
      i = (i - 1) / 2;
    }
  } else {
    if (q->microseconds <= h->items[0].microseconds)
      return;
    i = 0;
    for (__u32 child = 1; child < KEPT; child = 2 * i + 1) {
      if (child + 1 < KEPT &&
          h->items[child + 1].microseconds < h->items[child].microseconds)
        child++;
      if (h->items[child].microseconds >= q->microseconds)
        break;
      h->items[i] = h->items[child];
      i = child;
    }
  }
  h->items[i] = *q;
}

SEC("tc")
int slowest_queries(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct heap *h = bpf_map_lookup_elem(&heaps, &zero);
  if (!h)
    return 0;
  for (int i = 0; i < 16; i++) {
    struct query q;
    if (bpf_skb_load_bytes(skb, ETH_HLEN + i * sizeof(q), &q, sizeof(q)))
      break;
    offer(h, &q);
  }
  return (h->items[0].microseconds << 8 | h->size) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
