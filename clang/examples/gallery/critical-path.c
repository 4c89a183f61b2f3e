// Finds the chain of spans that decided when a traced request finished.
// packet: 02000000000102000000000288b50100000000000000e8030000020001000a0000002c010000030001003200000084030000040003003c0000009001000005000300a40100007003000006000500ae010000f4010000
// returns: 25559093
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_SPANS 16

struct span {
  __u16 id, parent;
  __u32 start, end;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u16);
  __type(value, __u64);
} blame SEC(".maps");

static const struct span *last_child(const struct span *spans, int n,
                                     __u16 parent, __u32 used) {
  const struct span *last = NULL;
  for (int i = 0; i < n; i++)
    if (!(used >> i & 1) && spans[i].parent == parent &&
        (!last || spans[i].end > last->end))
      last = &spans[i];
  return last;
}

static void charge(__u16 id, __u64 time) {
  __u64 *total = bpf_map_lookup_elem(&blame, &id);
  if (total)
    *total += time;
  else
    bpf_map_update_elem(&blame, &id, &time, BPF_NOEXIST);
}

SEC("tc")
int critical_path(struct __sk_buff *skb) {
  struct span spans[MAX_SPANS];
  int n = (skb->len - ETH_HLEN) / sizeof(struct span);
  if (n > MAX_SPANS)
    n = MAX_SPANS;
  if (!n || bpf_skb_load_bytes(skb, ETH_HLEN, spans, n * sizeof(struct span)))
    return 0;
  for (int i = 0; i < n; i++)
    if (spans[i].end < spans[i].start)
      return 1;

  __u32 used = 0, largest = 0;
  const struct span *s = last_child(spans, n, 0, used);
  while (s) {
    used |= 1 << (s - spans);
    const struct span *child = last_child(spans, n, s->id, used);
    __u32 own = s->end - s->start;
    if (child && child->end - child->start <= own)
      own -= child->end - child->start;
    charge(s->id, own);
    if (own > largest)
      largest = own;
    s = child;
  }
  return (largest & 0x7fff) << 16 | used;
}

char LICENSE[] SEC("license") = "GPL";
