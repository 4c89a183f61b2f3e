// Unrolled code that reads the same bytes twice does not keep them all on the
// stack, and sees a store that comes between.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3 --opt O2

#include "Inputs/program.h"

#define HASH(state, multiplier)                                                \
  _Pragma("unroll") for (int i = 0; i < 64; i++) state =                       \
      (state + data[i]) * multiplier ^ state >> 33

TEST(two_hashes) {
  u64 state = 5;
  u8 padding[128] = {};
  BARRIER_FOR(padding);
  HASH(state, 131);
  HASH(state, 8191);
  return state + padding[3];
}

// clang-format off
#define EIGHT(step, base)                                                      \
  step(base##0) step(base##1) step(base##2) step(base##3) step(base##4)        \
      step(base##5) step(base##6) step(base##7)
#define ALL(step)                                                              \
  EIGHT(step, 00)                                                              \
  EIGHT(step, 01) EIGHT(step, 02) EIGHT(step, 03) EIGHT(step, 04)              \
      EIGHT(step, 05) EIGHT(step, 06) EIGHT(step, 07)
// clang-format on
#define KEEP(i) u64 byte##i = data[i];
#define USE(i) state = (state ^ byte##i) * 33 + (state >> 20);

TEST(loaded_first) {
  u64 state = 1;
  u8 padding[128] = {};
  BARRIER_FOR(padding);
  ALL(KEEP) ALL(USE) ALL(USE) return state + padding[3];
}

TEST(changed_in_between) {
  u64 state = 1;
  ALL(KEEP) ALL(USE) data[9] = state;
  ALL(USE)
  return state;
}
