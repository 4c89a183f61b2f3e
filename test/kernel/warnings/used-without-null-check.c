// Using the result unchecked lets the optimizer drop the bounds check, so the
// fault shows in the callee. A note leads to the use.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | FileCheck %s
#include <linux/bpf.h>

unsigned table[16];

static unsigned *find(unsigned long index) {
  // CHECK: [[@LINE+1]]:{{.*}}warning: {{.*}} is added to a pointer
  return index < 16 ? &table[index] : 0;
}

unsigned long wanted;

__attribute__((section("xdp"))) int unchecked(struct xdp_md *ctx) {
  unsigned *entry = find(wanted);
  // CHECK: [[@LINE+1]]:{{.*}}note: the address is used here
  return *entry & 3;
}
