// Takes a 16-bit field out of a 64-bit word, checks it and indexes with it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 219
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 219

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 descriptor = 0xabcd00000009ULL;
__u32 queue_depth[100] = {[9] = 48};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 d = descriptor;
  __u16 queue = d;
  if (queue >= 100)
    return 1;
  return queue_depth[queue] + (d >> 40);
}

char LICENSE[] SEC("license") = "GPL";
