// Picks one of two static functions with a conditional expression and calls
// it.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 112

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline int hash_v4(int x) { return x * 7 + 1; }
static __noinline int hash_v6(int x) { return x * 11 + 2; }

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return (data[6] == 4 ? hash_v4 : hash_v6)(data[10]);
}

char LICENSE[] SEC("license") = "GPL";
