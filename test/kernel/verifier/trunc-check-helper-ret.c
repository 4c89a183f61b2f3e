// Stores a helper's 64-bit result in a 32-bit variable, checks it and indexes
// with it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.18 --returns 500
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --from 5.18 --returns 500

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 by_size[100] = {[64] = 500};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 size = bpf_xdp_get_buff_len(ctx);
  if (size >= 100)
    return 1;
  return by_size[size];
}

char LICENSE[] SEC("license") = "GPL";
