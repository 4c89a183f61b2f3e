// The verifier does not know that a 32-bit division clears the upper half, so
// the checked remainder must still be extended.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 30

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 hash = 17, count = 5, weights[8] = {10, 20, 30};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 index = hash % count;
  return index < 8 ? weights[index] : 0;
}

char LICENSE[] SEC("license") = "GPL";
