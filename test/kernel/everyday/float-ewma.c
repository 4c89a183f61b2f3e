// Updates a moving average in single precision.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 425

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  float avg = data[40];
  avg = avg * 0.875f + data[60] * 0.125f;
  return (int)(avg * 10.0f);
}

char LICENSE[] SEC("license") = "GPL";
