// Replaces the low byte of the packet mark and keeps the rest.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  ctx->mark = (ctx->mark & 0xffffff00) | data[7];
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
