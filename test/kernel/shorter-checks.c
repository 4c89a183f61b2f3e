// A packet that is too short for one check may pass another. The packet has 64
// bytes.
//
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 34
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 34

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// The verifier remembers that `data + 100` is past the end, and would take the
// same of a pointer that is made from it.
SEC("xdp") int falls_back(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  if (data + 100 <= end)
    return data[99];
  if (data + 34 <= end)
    return data[33] + 1;
  return 0;
}

__u64 trailer = 84, passed;

// The second sum wraps, so its check does not imply the first.
SEC("xdp") int of_lengths(struct xdp_md *ctx) {
  __u64 length = (__u64)ctx->data_end - ctx->data, offset = length - trailer;
  if (offset + 14 > length)
    return 34;
  if (ctx->ingress_ifindex != 1)
    return 34;
  if (offset + 34 > length)
    return 34;
  passed = 1;
  return 0;
}

volatile __u64 claimed = 70;

// The source itself steps back.
SEC("xdp") int steps_back(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u64 length = claimed;
  if (length < 36 || length > 99)
    return 1;
  __u8 *last = data + length;
  if (last <= end)
    return 2;
  return last - 35 > end ? 0 : last[-36];
}

// The first check covers the access, for which the compiler adds another.
SEC("xdp") int within_first_check(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u64 length = claimed;
  if (data + 60 > end || length < 36 || length > 75)
    return 1;
  __u8 *last = data + length;
  return last > end ? last[-36] : 2;
}
