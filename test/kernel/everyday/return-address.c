// Asks for the return address.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: return-address.c:[[#]]:[[#]]: error: {{.*(return.address)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) { return (long)__builtin_return_address(0) != 0; }

char LICENSE[] SEC("license") = "GPL";
