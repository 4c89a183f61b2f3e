// Walks a buffer backwards from a checked variable length, accumulating a hash.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1769925680
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 1769925680

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 length = 9;
__u8 text[48] = "backwards";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 n = length, h = 0;
  if (n > 48)
    return 1;
  while (n) {
    n--;
    h = h * 31 + text[n];
  }
  return h;
}

char LICENSE[] SEC("license") = "GPL";
