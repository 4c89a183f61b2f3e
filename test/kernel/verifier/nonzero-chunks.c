// Consumes a checked length in chunks of at most 16 bytes, passing each chunk
// size to a helper.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 48
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 48

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 want = 41;

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 chunk[16] = {};
  __u32 left = want, off = 0, sum = 0;
  for (int i = 0; i < 4 && left > 0; i++) {
    __u32 n = left < 16 ? left : 16;
    bpf_skb_load_bytes(ctx, off, chunk, n);
    sum += chunk[0];
    off += n;
    left -= n;
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
