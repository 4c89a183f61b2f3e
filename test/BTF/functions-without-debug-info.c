// The kernel wants records for all of a program's functions or for none.
// RUN: %bpf-cc %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 7
// RUN: %bpf-cc -gline-tables-only %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s --check-prefix=LINES
// RUN: kernel-run %t.o --returns 7
// RUN: %bpf-cc -g0 %s | llvm-readelf -S - | not grep BTF

// CHECK: func hidden(__arg1: *void, __arg2: unsigned int) -> unsigned int static
// CHECK: code hidden in .text
// CHECK-NEXT: +0 line :0:0 ||

// LINES: func prog(__arg1: *void) -> unsigned int static
// LINES: code prog in xdp
// LINES-NEXT: +0 line {{.*}}functions-without-debug-info.c:

__attribute__((nodebug, noinline)) int hidden(int *value, int step) {
  return *value + step;
}

__attribute__((section("xdp"))) int prog(void *ctx) {
  int value = 3;
  return hidden(&value, 4);
}
