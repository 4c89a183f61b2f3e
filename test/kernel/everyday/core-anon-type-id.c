// Asks for the kernel's type id of an unnamed struct.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: core-anon-type-id.c:[[#]]:[[#]]: error: {{.*(name|anonymous)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct {
    int a;
  } local = {};
  return __builtin_btf_type_id(local, 1);
}

char LICENSE[] SEC("license") = "GPL";
