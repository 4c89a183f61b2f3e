// Reads a relocatable context field on both sides of a helper call.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 4
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 4

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct __sk_buff___r {
  __u32 len, pkt_type, mark;
} __attribute__((preserve_access_index));

SEC("tc")
int prog(struct __sk_buff *ctx) {
  struct __sk_buff___r *skb = (void *)ctx;
  __u32 sum = 0;
  for (int i = 0; i < ctx->len && i < 3; i++) {
    skb->mark += i;
    if (bpf_skb_pull_data(ctx, 0))
      break;
    sum += skb->mark;
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
