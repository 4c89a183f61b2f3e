// Copies a label of checked length from the packet.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 10
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char out[64];

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 6 > end)
    return 0;
  __u32 len = data[5];
  if (len > 63 || data + 6 + len > end)
    return 0;
  __builtin_memcpy(out, data + 6, len);
  return out[4];
}

char LICENSE[] SEC("license") = "GPL";
