// Passes a 24-byte struct by value to a static function that is not inlined.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 337780766

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct tuple {
  __u32 w[6];
};

static __noinline __u32 fold(struct tuple t, int skip) {
  t.w[skip & 3] = 0;
  return t.w[0] ^ t.w[1] ^ t.w[2] ^ t.w[3] ^ t.w[4] ^ t.w[5];
}

SEC("tc")
int prog(struct __sk_buff *ctx) {
  struct tuple t;
  if (bpf_skb_load_bytes(ctx, 5, &t, sizeof(t)))
    return 1;
  return fold(t, ctx->ifindex) + t.w[1];
}

char LICENSE[] SEC("license") = "GPL";
