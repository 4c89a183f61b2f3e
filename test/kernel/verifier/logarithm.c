// The steps of a logarithm lose their jumps only where a clamp bounds it.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

unsigned delay = 5000, histogram[32];

static __always_inline unsigned log2_of(unsigned value) {
  unsigned log = (value > 0xffff) << 4, shift;
  value >>= log;
  shift = (value > 0xff) << 3, value >>= shift, log |= shift;
  shift = (value > 0xf) << 2, value >>= shift, log |= shift;
  shift = (value > 3) << 1, value >>= shift, log |= shift;
  return log | value >> 1;
}

#define COUNT(most)                                                            \
  unsigned slot = log2_of(delay);                                              \
  histogram[slot < most ? slot : most] = 1;                                    \
  return histogram[12]

// CHECK-LABEL: clamped:
// CHECK: if
// CHECK-NOT: if
// CHECK: exit
SEC("xdp") int clamped(void *ctx) { COUNT(26); }

// CHECK-LABEL: clamped_too_high:
// CHECK-COUNT-4: if
SEC("xdp") int clamped_too_high(void *ctx) { COUNT(40); }
