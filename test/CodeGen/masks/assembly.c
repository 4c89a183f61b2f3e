// A mask in assembly leaves nothing to extend, unless more follows it.
//
// RUN: clang --target=bpf -mcpu=v2 -O2 -S -o - %s | FileCheck %s

// CHECK-LABEL: masked:
// CHECK-NOT: <<=
// CHECK: exit
long masked(int index) {
  asm volatile("%0 &= %1;\n" : "+r"(index) : "i"(255));
  return index;
}

// CHECK-LABEL: then_changed:
// CHECK: s>>= 32
long then_changed(int index) {
  asm volatile("%0 &= 255; %0 -= 1" : "+r"(index));
  return index;
}
