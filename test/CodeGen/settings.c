// Cilium's loader finds the tests of a setting by that variable's relocations.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s
// RUN: clang --target=bpf -O2 -S -o - %s -mllvm -bpf-share-setting-bases \
// RUN:   | FileCheck %s --check-prefix=SHARED

const volatile unsigned first = 0, second = 0;
static const volatile unsigned third = 0;
volatile unsigned fourth __attribute__((section(".rodata.config"))) = 0;
volatile unsigned fifth __attribute__((section(".rodata.config"))) = 0;

// CHECK: [[A:r[0-9]]] = first ll
// CHECK-NEXT: ([[A]] + 0)
// CHECK: [[B:r[0-9]]] = second ll
// CHECK-NEXT: ([[B]] + 0)
// CHECK: [[C:r[0-9]]] = third ll
// CHECK-NEXT: ([[C]] + 0)
// CHECK: = fourth ll
// CHECK: = fifth ll
// SHARED: + second-first)
int prog(void) {
  return first ? 1 : second ? 2 : third ? 3 : fourth ? 4 : fifth ? 5 : 0;
}
