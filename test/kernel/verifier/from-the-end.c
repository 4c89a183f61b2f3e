// The newest kernels refuse a pointer before its object, even if the access's
// displacement leads back into it.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 3

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 name[128];

SEC("xdp") int reversed(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  for (unsigned i = 0; i < 128 && data + i + 1 <= end; i++)
    name[127 - i] = data[i];
  return name[124];
}

__u32 words[60] = {[59] = 3};

SEC("xdp") int scaled(void *ctx) {
  __u32 sum = 0;
#pragma nounroll
  for (int i = 0; i < 60; i++)
    sum += words[59 - i] << i % 4;
  return sum;
}

SEC("xdp") int from_last(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u8 *last = name + 127;
  for (unsigned i = 0; i < 128 && data + i + 1 <= end; i++)
    *(last - i) = data[i];
  return name[124];
}

const volatile int length = 12;
__u8 halves[64];

SEC("xdp") int same_suffix(void *ctx) {
  for (int i = 1; i <= length; i++)
    if ((halves + 32)[-i] != (halves + 64)[-i])
      return 0;
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
