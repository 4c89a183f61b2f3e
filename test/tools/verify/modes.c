// A warning fails no build unless it is asked to.
//
// RUN: clang --target=bpf -O2 -g -Werror -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: test -s %t.o
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o -mllvm -bpf-verify=off 2>&1 | count 0
// RUN: not clang --target=bpf -O2 -g -c %s -o %t.o -mllvm -bpf-verify=error 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: not test -e %t.o
// RUN: clang --target=bpf -O2 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: warning: {{.*}}the kernel will reject 'first'
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o -mllvm -bpf-min-kernel=5.10 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o -Rpass-analysis=bpf-verify 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK: remark: the verifier takes {{[0-9]+}} steps for 'recent', 0.0% of its limit
//
// The same message comes from the object alone.
// RUN: not bpf-verify %t.o | FileCheck %s --check-prefix=TOOL
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 table[4];

static __always_inline int pick(struct xdp_md *ctx) {
  // WARN: [[#@LINE+4]]:{{[0-9]+}}: warning: 'table[ctx->rx_queue_index]' may lie outside {{.*}} reject 'first' and 'second'
  // WARN-NOT: warning
  // ERROR: [[#@LINE+2]]:{{[0-9]+}}: error: {{.*}} may lie outside
  // TOOL: [[#@LINE+1]]:{{[0-9]+}}: warning: 'table[ctx->rx_queue_index]' may lie outside
  return table[ctx->rx_queue_index];
}

SEC("xdp") int first(struct xdp_md *ctx) { return pick(ctx); }
SEC("xdp") int second(struct xdp_md *ctx) { return pick(ctx) + 1; }

SEC("xdp")
__attribute__((annotate("bpf-no-verify"))) int exempt(struct xdp_md *ctx) {
  return table[ctx->ingress_ifindex];
}

SEC("xdp") int recent(struct xdp_md *ctx) {
  // OLD: [[#@LINE+1]]:{{[0-9]+}}: warning: {{.*}} newer kernel to call bpf_xdp_get_buff_len(); Linux 5.10 will reject 'recent'
  return bpf_xdp_get_buff_len(ctx);
}
