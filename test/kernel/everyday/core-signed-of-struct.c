// Asks whether a relocatable member of struct type is signed.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: core-signed-of-struct.c:[[#]]:[[#]]: error: {{.*(signed|field)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct inner {
  int a;
};
struct outer {
  struct inner in;
} __attribute__((preserve_access_index));

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct outer *o = 0;
  return __builtin_preserve_field_info(o->in, 3);
}

char LICENSE[] SEC("license") = "GPL";
