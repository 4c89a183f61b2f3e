// A counter that is kept in 64 bits compares as its 32 would, also with
// negative and large numbers, and after it has stepped below zero.
//
// RUN: difftest compare %s --cpu v1,v2 --opt O1,O2,Os

typedef unsigned long long u64;

volatile int limits[] = {-5, 0, 3, 40, 2147483647, -2147483647 - 1};

#define NOTE(x) (hash = hash * 31 + (x))
#define ROUNDS(Start, Test, Step)                                              \
  _Pragma("nounroll") for (int i = Start; Test; i += Step) {                   \
    int other = limits[which];                                                 \
    NOTE(i < other);                                                           \
    NOTE((unsigned)i < (unsigned)other);                                       \
    NOTE(i + Step == other - 1u);                                              \
    NOTE((unsigned)(i + Step) > (unsigned)other);                              \
    NOTE((long long)(i + Step));                                               \
    NOTE((u64)(unsigned)(i + Step));                                           \
  }

u64 test_counters(void) {
  u64 hash = 0;
  for (volatile int which = 0; which < 6; which++) {
    ROUNDS(0, i < 20, 1)
    ROUNDS(17, i >= 0, -4)
    ROUNDS(2, i < limits[which] % 100, 3)
  }
  return hash;
}
