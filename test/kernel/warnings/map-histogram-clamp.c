// A histogram slot is clamped to the number of slots rather than to the last one.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define SLOTS 20
struct hist {
  __u64 slot[SLOTS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct hist);
} sizes SEC(".maps");

SEC("socket")
int size_hist(struct __sk_buff *skb) {
  __u32 zero = 0;
  __u64 i = skb->len / 64;
  struct hist *h = bpf_map_lookup_elem(&sizes, &zero);

  if (!h)
    return 0;
  if (i > SLOTS)
    i = SLOTS;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'h->slot[i]' may lie outside the 160 bytes of a value of 'sizes': its offset can be 160, and a read of 8 bytes needs 0 to 152
  h->slot[i]++;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
