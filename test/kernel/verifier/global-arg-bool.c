// Indexes a two-entry table with a _Bool argument of a global function, masked
// to one bit.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 9
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 9

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 dir_count[2] = {4, 9};

__noinline int count(_Bool egress) {
  __u64 i = egress;
  return dir_count[i & 1];
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return count(data[1]);
}

char LICENSE[] SEC("license") = "GPL";
