// Finds the lowest set bit of a mask and checks the bit number before indexing.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 700
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 700

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 idle_mask = 0x500;
__u16 load[64] = {[8] = 700};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 m = idle_mask;
  if (!m)
    return 1;
  __u64 cpu = __builtin_ctzll(m);
  if (cpu >= 64)
    return 2;
  return load[cpu];
}

char LICENSE[] SEC("license") = "GPL";
