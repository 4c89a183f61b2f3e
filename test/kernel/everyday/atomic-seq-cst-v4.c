// Reads and writes an _Atomic variable with ordinary operators.
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

_Atomic __u64 generation;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  generation = 12;
  bpf_get_prandom_u32();
  return generation;
}

char LICENSE[] SEC("license") = "GPL";
