// The usual Internet checksum loop, over a length that was checked once against the end.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 12600
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 len = data[15], sum = 0;
  if (len > 64 || data + len > end)
    return 0;
  const __u16 *w = (__u16 *)data;
  for (; len > 1; len -= 2)
    sum += *w++;
  if (len)
    sum += *(const __u8 *)w;
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
