// Once its number is known to be small, a step of a logarithm takes the sign of
// a 32-bit difference. The first must not: that could overflow.
//
// RUN: difftest compare %s --cpu v2,v3 --opt O2
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

// CHECK-LABEL: logarithm:
// CHECK: >>= 63
// CHECK-NOT: {{>>= 63|goto}}
// CHECK: w{{[0-9]}} -= w
// CHECK: .size

unsigned counts[32];

#define STEP(most, count)                                                      \
  shift = (v > (most)) * (count);                                              \
  v >>= shift;                                                                 \
  result |= shift;

__attribute__((noinline)) void logarithm(unsigned v) {
  unsigned result = 0, shift;
  STEP(0xffff, 16) STEP(0xff, 8) STEP(0xf, 4) STEP(3, 2);
  result |= v >> 1;
  counts[result < 30 ? result : 30]++;
}

unsigned long long test_all(void) {
  unsigned long long hash = 0;
  for (volatile int bit = 0; bit < 32; bit++) {
    logarithm((1u << bit) - 1);
    logarithm(1u << bit);
    logarithm(~0u << bit);
    for (int i = 0; i < 32; i++)
      hash = hash * 31 + counts[i];
  }
  return hash;
}
