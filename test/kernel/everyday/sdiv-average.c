// Divides a signed difference by a variable count and takes a signed
// remainder.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 888

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  int delta = data[3] - data[60], n = data[5];
  return 1000 + delta / n * 10 + delta % n;
}

char LICENSE[] SEC("license") = "GPL";
