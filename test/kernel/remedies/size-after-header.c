// Loads the payload, whose size is not zero because the packet is longer than its headers.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 45
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char text[1024];

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 size = ctx->data_end - ctx->data;
  if (size <= 42)
    return 0;
  __u32 len = size - 42;
  if (len > sizeof text)
    len = sizeof text;
  if (bpf_xdp_load_bytes(ctx, 42, text, len))
    return 0;
  return text[3];
}

char LICENSE[] SEC("license") = "GPL";
