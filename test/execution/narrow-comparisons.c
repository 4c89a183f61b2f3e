// 32-bit comparisons and logarithms of values whose upper halves hold junk.
//
// RUN: difftest compare %s --cpu v1,v2,v3 --opt O2

typedef unsigned long long u64;

volatile u64 inputs[] = {0,          1,           2,           255,
                         256,        65535,       65536,       0x7fffffff,
                         0x80000000, 0xffffffff,  1ULL << 32,  0x500000001,
                         -2ULL,      -1ULL << 32, 0x17fffffff, 0x380000000};
volatile u64 sum;

#define NOTE(test)                                                             \
  if (test)                                                                    \
    sum += __LINE__;                                                           \
  sum *= 3

u64 test_signs(void) {
  for (int i = 0; i < 16; i++) {
    NOTE((int)inputs[i] < 0);
    NOTE((int)inputs[i] <= 0);
    NOTE((int)inputs[i] > 0);
    NOTE((int)inputs[i] >= 0);
    NOTE((int)inputs[i] > 1);
    NOTE((int)inputs[i] < -1);
    NOTE((int)inputs[i] == 0);
    NOTE((int)inputs[i] < (int)inputs[15 - i]);
    NOTE((unsigned)inputs[i] < (unsigned)inputs[15 - i]);
    NOTE((long)(int)inputs[i] < (long)(unsigned)inputs[15 - i]);
    sum += (u64)(unsigned)inputs[i] << 3;
  }
  return sum;
}

u64 test_logarithm(void) {
  for (int i = 0; i < 16; i++) {
    unsigned value = inputs[i], log = 0;
#pragma unroll
    for (int bits = 16; bits; bits /= 2) {
      unsigned shift = value >= 1U << bits ? bits : 0;
      value >>= shift;
      log |= shift;
    }
    sum = sum * 37 + (log < 26 ? log : 26);
  }
  return sum;
}
