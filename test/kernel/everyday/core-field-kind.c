// Asks for an undefined kind of field information.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: core-field-kind.c:[[#]]:[[#]]: error: {{.*(kind)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct iphdr___l {
  __u8 ttl;
} __attribute__((preserve_access_index));

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct iphdr___l *ip = 0;
  return __builtin_preserve_field_info(ip->ttl, 17);
}

char LICENSE[] SEC("license") = "GPL";
