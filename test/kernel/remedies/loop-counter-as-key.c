// Uses the loop counter as a map key, and then as an index.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 32);
  __type(key, __u32);
  __type(value, __u64);
} rules SEC(".maps");
__u64 hits[32];

SEC("xdp")
int prog(struct xdp_md *ctx) {
  for (__u32 i = 0; i < 32; i++) {
    __u64 *rule = bpf_map_lookup_elem(&rules, &i);
    if (rule && *rule == 0)
      hits[i]++;
  }
  return hits[31];
}

char LICENSE[] SEC("license") = "GPL";
