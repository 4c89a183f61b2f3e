// Reads a stack buffer at a small variable offset.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 42
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 buf[8] __attribute__((aligned(8)));
  if (bpf_skb_load_bytes(ctx, 40, buf, 8))
    return 1;
  __u64 i = buf[3] & 6;
  return buf[i];
}

char LICENSE[] SEC("license") = "GPL";
