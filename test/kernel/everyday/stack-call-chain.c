// A function with a finished 300-byte block calls a static function that has
// its own 300-byte buffer.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 963

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline int tail_byte(struct __sk_buff *ctx) {
  __u8 buf[300] = {};
  bpf_skb_load_bytes(ctx, 48, buf, 16);
  return buf[15];
}

SEC("tc")
int prog(struct __sk_buff *ctx) {
  int head;
  {
    __u8 buf[300] = {};
    bpf_skb_load_bytes(ctx, 0, buf, 16);
    head = buf[9];
  }
  return head * 100 + tail_byte(ctx);
}

char LICENSE[] SEC("license") = "GPL";
