// Each check is one short, so no remedy may apply. With the right one, it loads.
//
// RUN: %bpf-cc -DSLACK=0 %s | kernel-run --from 6.1
// RUN: %bpf-cc -DSLACK=1 %s | kernel-run --from 6.1 --rejected .
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define PACKET                                                                 \
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end

SEC("xdp") int by_length(struct xdp_md *ctx) {
  PACKET;
  if (data + 1 > end || data[0] > end - data + SLACK)
    return 0;
  __u32 sum = 0;
  for (int i = 0, length = data[0]; i < length; i++)
    sum += data[i];
  return sum;
}

SEC("xdp") int from_the_end(struct xdp_md *ctx) {
  PACKET;
  return end - data < 4 - SLACK ? 0 : end[-4];
}

SEC("xdp") int options(struct xdp_md *ctx) {
  PACKET;
  __u32 sum = 0;
  while (end - data >= 2 && data[1] >= 2 && data[1] <= end - data + SLACK) {
    sum += data[data[1] - 1];
    data += data[1];
  }
  return sum;
}

SEC("xdp") int string(struct xdp_md *ctx) {
  char text[64] = {};
  if (bpf_xdp_load_bytes(ctx, 0, text, sizeof text - 1 + SLACK))
    return 0;
  __u32 hash = 0;
  for (char *c = text; *c; c++)
    hash = hash * 31 + *c;
  return hash;
}

char LICENSE[] SEC("license") = "GPL";
