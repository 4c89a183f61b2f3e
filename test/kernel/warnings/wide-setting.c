// The values that are tried for a 64-bit setting include -1 and -2.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | FileCheck %s
#include <linux/bpf.h>

const volatile unsigned long mode;
unsigned char table[16];

__attribute__((section("xdp"))) int wide(struct xdp_md *ctx) {
  unsigned long chosen = mode;
  unsigned index = ctx->rx_queue_index;
  if (chosen == 10)
    index += ctx->ingress_ifindex;
  asm volatile("" : "+r"(chosen));
  if (chosen == 20)
    index ^= ctx->ingress_ifindex;
  asm volatile("" : "+r"(chosen));
  if (chosen == -2ul)
    index -= ctx->ingress_ifindex;
  // CHECK: wide-setting.c:[[@LINE+1]]:{{.*}}the kernel will reject 'wide'
  return table[index + (chosen & 1)];
}
