// An inline assembly statement holds only a comment.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 13

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 v = data[9];
  asm volatile("/* parse done */");
  return v + data[4];
}

char LICENSE[] SEC("license") = "GPL";
