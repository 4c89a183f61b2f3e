// Reads the context's cb array at a checked variable index.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 55
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 55

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  ctx->cb[3] = 55;
  __u32 i = data[3];
  if (i >= 5)
    return 1;
  return ctx->cb[i];
}

char LICENSE[] SEC("license") = "GPL";
