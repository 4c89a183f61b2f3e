// The values that are tried for a 64-bit setting include -1 and -2.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | FileCheck %s
#include <linux/bpf.h>

const volatile unsigned long mode;
volatile int seen;
unsigned char table[16];

__attribute__((section("xdp"))) int wide(struct xdp_md *ctx) {
  unsigned long chosen = mode;
  if (chosen > 10)
    seen = 1;
  if (chosen > 20)
    seen = 2;
  if (chosen > 30)
    seen = 3;
  if (chosen == -2ul)
    seen = 4;
  // CHECK: wide-setting.c:[[@LINE+1]]:{{.*}}the kernel will reject 'wide'
  return table[ctx->rx_queue_index];
}
