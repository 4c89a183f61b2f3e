// Inline assembly compares with a constant that does not fit the
// instruction's 32-bit field.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: asm-cmp-truncated.c:[[#]]:[[#]]: error: {{.*(32-bit|range|fit)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 v = ctx->ingress_ifindex + 100, small = 0;
  asm volatile("if %1 > 0x100000000 goto +1; %0 = 1" : "+r"(small) : "r"(v));
  return small;
}

char LICENSE[] SEC("license") = "GPL";
