// An access that sinks to its only use is still reported at its own line.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | FileCheck %s
#include <linux/bpf.h>

unsigned char table[16];

__attribute__((section("xdp"))) int sunk(struct xdp_md *ctx) {
  unsigned index = ctx->rx_queue_index;
  // CHECK: sunk-access.c:[[@LINE+1]]:{{.*}}warning: 'table[index]' may lie
  int entry = table[index];
  unsigned char *data = (void *)(long)ctx->data;
  if (data + 1 > (unsigned char *)(long)ctx->data_end || !data[0])
    return 0;
  asm volatile("" : "+r"(data));
  return entry + data[0];
}
