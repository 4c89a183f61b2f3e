// Passes a length to a helper after checking that it is at least one and not
// too large.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 40
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 40

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 want = 11;

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 buf[32] = {};
  __u64 len = want;
  if (len > sizeof(buf))
    return 1;
  if (len < 1)
    return 2;
  bpf_skb_load_bytes(ctx, 30, buf, len);
  return buf[10] + buf[11];
}

char LICENSE[] SEC("license") = "GPL";
