// Adds up the squares below a small count with a plain loop.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2470

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 32 > end)
    return 0;
  __u64 n = data[20], sum = 0;
  for (__u64 i = 0; i < n; i++)
    sum += i * i;
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
