// Clears a checked number of words of the context's cb array in a loop.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 12
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 n = data[3];
  for (__u32 i = 0; i < n && i < 5; i++)
    ctx->cb[i] = i + 10;
  return ctx->cb[2];
}

char LICENSE[] SEC("license") = "GPL";
