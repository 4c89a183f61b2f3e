// Calls a static variadic function with integer arguments.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 28

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static int sum(int n, ...) {
  __builtin_va_list ap;
  int s = 0;
  __builtin_va_start(ap, n);
  while (n--)
    s += __builtin_va_arg(ap, int);
  __builtin_va_end(ap);
  return s;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return sum(3, data[4], data[9], data[15]);
}

char LICENSE[] SEC("license") = "GPL";
