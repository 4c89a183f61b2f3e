// Keeps a 600-byte buffer on the stack.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: stack-too-big.c:[[#]]:[[#]]: error: {{.*(6[0-9][0-9])}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 buf[600] = {};
  bpf_xdp_load_bytes(ctx, 0, buf, sizeof(buf));
  return buf[599];
}

char LICENSE[] SEC("license") = "GPL";
