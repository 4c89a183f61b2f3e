// Reads one of two context fields depending on a packet byte.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 65
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 65

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 v;
  if (data[1] & 1) {
    v = ctx->len;
  } else {
    v = ctx->mark;
  }
  return v + 1;
}

char LICENSE[] SEC("license") = "GPL";
