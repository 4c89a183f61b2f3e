// Skips a number of bytes that was checked against what remains of the packet.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 15
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 8 > end)
    return 0;
  __u8 *p = data + 8;
  __u64 n = *(__u64 *)data >> 56 | (__u64)data[0] << 40;
  if (n > (__u64)(end - p))
    return 0;
  p += n;
  return p < end ? *p : 0;
}

char LICENSE[] SEC("license") = "GPL";
