// Uses a variable-length array whose size is at most 16.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 20

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 n = (data[7] & 15) + 1;
  __u8 buf[n];
  if (bpf_xdp_load_bytes(ctx, 20, buf, n))
    return 1;
  return buf[0];
}

char LICENSE[] SEC("license") = "GPL";
