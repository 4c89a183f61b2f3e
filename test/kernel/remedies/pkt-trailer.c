// Reads a two-byte trailer at the end of a packet that is known to be long enough.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 125
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u8 *trailer = end - 2;
  return trailer[0] + trailer[1];
}

char LICENSE[] SEC("license") = "GPL";
