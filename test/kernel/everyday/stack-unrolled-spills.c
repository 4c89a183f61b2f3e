// Runs two unrolled checksums over the same 64 packet bytes, the second
// seeded by the first.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 194035477

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  __u64 a = 1, b;
#pragma unroll
  for (int i = 0; i < 64; i++)
    a = a * 33 + data[i] + (a >> 40);
  b = a;
#pragma unroll
  for (int i = 0; i < 64; i++)
    b = (b ^ data[i]) * 16777619 + (b >> 50);
  __u8 tail[96] = {};
  bpf_skb_load_bytes(ctx, b & 31, tail, 8);
  return b + tail[1];
}

char LICENSE[] SEC("license") = "GPL";
