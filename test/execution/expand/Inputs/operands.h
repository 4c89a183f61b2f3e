// Reproducible operands, rich in the runs of ones and zeros at which carries
// and rounding go wrong.

typedef unsigned long long u64;
typedef long long s64;
typedef unsigned __int128 u128;
typedef __int128 s128;

#ifndef ROUNDS
#define ROUNDS 1000
#endif

static u64 state = 1;

static u64 mix(u64 sum, u64 value) {
  sum = (sum ^ value) * 0x9e3779b97f4a7c15;
  return sum ^ sum >> 29;
}

static u64 fold(u128 value) { return mix(mix(1, value >> 64), value); }

static u64 next(void) { return state = mix(state, 12345); }

static u64 pattern(void) {
  u64 shape = next(), bits = next();
  u64 run = ~0ULL << (shape & 63) >> (shape >> 6 & 63);
  switch (shape >> 12 & 7) {
  case 0:
    return run;
  case 1:
    return ~run;
  case 2:
    return bits & run;
  case 3:
    return bits | run;
  case 4:
    return bits << (shape & 63);
  default:
    return bits;
  }
}

static u128 wide_pattern(void) {
  u128 high = pattern();
  u128 bits = high << 64 | pattern();
  return next() & 1 ? bits : bits >> (next() & 127);
}
