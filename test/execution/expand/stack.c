// Variables that share their place in the frame keep their values.
//
// RUN: difftest compare %s --cpu v3 --cflags='-mllvm -bpf-stack-size=512'

#include "Inputs/operands.h"

#define NOINLINE static __attribute__((noinline))

NOINLINE void fill(unsigned char *buffer, unsigned size) {
  for (unsigned i = 0; i < size; i++)
    buffer[i] = next();
}

NOINLINE u64 digest(const unsigned char *buffer, unsigned size) {
  u64 sum = 0;
  for (unsigned i = 0; i < size; i++)
    sum = mix(sum, buffer[i]);
  return sum;
}

#define FILL(buffer) fill(buffer, sizeof buffer)
#define DIGEST(buffer) sum = mix(sum, digest(buffer, sizeof buffer))

volatile unsigned three = 3;

u64 test_two_inside_one(void) {
  unsigned char large[300], first[140], second[140], kept[64];
  u64 sum = 0;
  FILL(kept), FILL(large), DIGEST(large);
  FILL(first), FILL(second), DIGEST(first), DIGEST(second), DIGEST(kept);
  return sum;
}

u64 test_kept_round_a_loop(void) {
  unsigned char carried[200], scratch[200], last[200];
  u64 sum = 0;
  FILL(carried);
  for (unsigned i = 0; i < three; i++) {
    DIGEST(carried), FILL(carried);
    FILL(scratch), DIGEST(scratch);
  }
  FILL(last), DIGEST(last);
  return sum;
}

unsigned char *volatile remembered;

u64 test_address_kept(void) {
  unsigned char escapes[200], first[200], second[200];
  u64 sum = 0;
  remembered = escapes;
  FILL(escapes);
  FILL(first), DIGEST(first), FILL(second), DIGEST(second);
  return mix(sum, digest(remembered, 200));
}

u64 test_variable_arrays(void) {
  u64 sum = 0;
  for (unsigned i = 1; i <= three; i++) {
    unsigned length = i * three;
    if (length < 1 || length > 20)
      break;
    unsigned char first[length], second[length * 2];
    FILL(first), FILL(second), DIGEST(first), DIGEST(second);
  }
  return sum;
}
