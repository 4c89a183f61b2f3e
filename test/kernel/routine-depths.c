// Linux 5.10 can crash on a function that is called at two depths, so each depth
// has its own copy of the compiler's routines.
//
// RUN: %bpf-cc %s | kernel-run --returns 42
// RUN: %bpf-cc -S %s | FileCheck %s --check-prefixes=CHECK,APART
// RUN: %bpf-cc -S -mllvm -bpf-min-kernel=6.7 %s | FileCheck %s --check-prefixes=CHECK,SAME

volatile float two = 2, three = 3, seven = 7, one = 1;

static float inner(float x);

// CHECK-LABEL: outer:
// CHECK:       call [[MULTIPLY:__bpf_fmul.*]]
__attribute__((section("xdp"))) int outer(void *context) {
  return inner(two * three * one);
}

// CHECK-LABEL: inner:
// APART-NOT:   call [[MULTIPLY]]{{$}}
// APART:       exit
// SAME:        call [[MULTIPLY]]{{$}}
static __attribute__((noinline)) float inner(float x) {
  return x * seven * one;
}

// More functions than a small vector holds.
#define PROGRAM(name)                                                          \
  __attribute__((section("xdp"))) int name(void *context) { return 42; }
PROGRAM(a) PROGRAM(b) PROGRAM(c) PROGRAM(d) PROGRAM(e) PROGRAM(f)
