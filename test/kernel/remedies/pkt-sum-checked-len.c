// Sums up to 1500 packet bytes, checked once against the end.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 105
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 len = data[0] << 8 | data[15], sum = 0;
  if (len > 1500 || data + len > end)
    return 0;
  for (__u32 i = 0; i < len; i++)
    sum += data[i];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
