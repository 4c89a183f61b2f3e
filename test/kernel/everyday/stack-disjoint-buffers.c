// Declares two 300-byte buffers at function scope and uses them one after
// the other.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2037

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 header[300], trailer[300];
  if (bpf_skb_load_bytes(ctx, 0, header, 32))
    return 1;
  __u32 first = header[20];
  if (bpf_skb_load_bytes(ctx, 32, trailer, 32))
    return 2;
  return first * 100 + trailer[5];
}

char LICENSE[] SEC("license") = "GPL";
