// Admits bandwidth bookings while a segment tree says that the link has room.
// packet: 02000000000102000000000288b5000a90010514f4010809c8000b1ec20114166400283fe803003f0100
// returns: 3891243

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SLOTS 64

struct booking {
  __u8 first, last;
  __u16 rate;
};

struct node {
  __u32 peak, added;
};
struct node tree[2 * SLOTS];
__u32 capacity = 1000;

static __u32 max(__u32 a, __u32 b) { return a > b ? a : b; }

static __u32 inherited(__u32 node) {
  __u32 sum = 0;
  while (node /= 2)
    sum += tree[node].added;
  return sum;
}

static __u32 peak(__u32 low, __u32 high) {
  __u32 best = 0;
  for (low += SLOTS, high += SLOTS; low < high; low /= 2, high /= 2) {
    if (low & 1) {
      best = max(best, tree[low].peak + inherited(low));
      low++;
    }
    if (high & 1) {
      high--;
      best = max(best, tree[high].peak + inherited(high));
    }
  }
  return best;
}

static void raise_node(__u32 node, __u32 rate) {
  tree[node].peak += rate;
  tree[node].added += rate;
  while (node /= 2)
    tree[node].peak =
        max(tree[2 * node].peak, tree[2 * node + 1].peak) + tree[node].added;
}

SEC("tc")
int booking_tree(struct __sk_buff *skb) {
  __u32 admitted = 0;
  struct booking b;
  for (int i = 0; i < 12 && !bpf_skb_load_bytes(skb, ETH_HLEN + i * sizeof(b),
                                                &b, sizeof(b));
       i++) {
    if (b.first > b.last || b.last >= SLOTS ||
        peak(b.first, b.last + 1) + b.rate > capacity)
      continue;
    for (__u32 low = b.first + SLOTS, high = b.last + 1 + SLOTS; low < high;
         low /= 2, high /= 2) {
      if (low & 1)
        raise_node(low++, b.rate);
      if (high & 1)
        raise_node(--high, b.rate);
    }
    admitted |= 1 << i;
  }
  return (peak(0, 32) << 12 | admitted) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
