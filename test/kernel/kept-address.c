// With every saved register taken, the address of a busy buffer is still built
// only once.
//
// RUN: %bpf-cc %s -o %t.o
// RUN: llvm-objdump -d %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 126

// CHECK: = r10
// CHECK-NOT: = r10

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile int one = 1;

SEC("tc") int sums(struct __sk_buff *skb) {
  int a = one, b = one, c = one, d = one;
  _Pragma("unroll") for (int i = 0; i < 16; i++) {
    __u8 byte;
    bpf_skb_load_bytes(skb, i, &byte, 1);
    a += byte;
  }
  return a + 3 * b + c + d;
}
