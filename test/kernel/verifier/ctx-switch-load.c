// A switch returns one of four context fields.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 64
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 64

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __always_inline __u32 field(struct __sk_buff *skb, int which) {
  switch (which) {
  case 0:
    return skb->mark;
  case 1:
    return skb->priority;
  case 2:
    return skb->len;
  default:
    return skb->ifindex;
  }
}

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return field(ctx, data[2]);
}

char LICENSE[] SEC("license") = "GPL";
