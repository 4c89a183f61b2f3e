// Division and multiplication of wide integers, against the host's results.
//
// RUN: difftest compare %s --cpu v1,v4

#define ROUNDS 100
#include "Inputs/operands.h"

#define TEST(name, T, operand, result)                                         \
  u64 test_##name(void) {                                                      \
    u64 sum = 0;                                                               \
    for (int i = 0; i < ROUNDS; i++) {                                         \
      T x = operand;                                                           \
      T y = operand;                                                           \
      if (y != 0 && y != (T) - 1)                                              \
        sum = mix(sum, fold(result));                                          \
    }                                                                          \
    return sum;                                                                \
  }

TEST(unsigned_quotient, u128, wide_pattern(), x / y)
TEST(unsigned_remainder, u128, wide_pattern(), x % y)
TEST(signed_quotient, s128, wide_pattern(), x / y)
TEST(signed_remainder, s128, wide_pattern(), x % y)
TEST(by_constants, s128, wide_pattern(),
     x / 8 ^ x % -16 ^ x / -1000 ^ (u128)x % 10)
TEST(narrow_operands, s64, pattern(), (s128)x / y ^ (s128)x % y)
TEST(one_word, s64, pattern(), x / y ^ x % y)
TEST(half_word, int, pattern(), x / y ^ x % y)

volatile s128 least = (u128)1 << 127, one = 1, minus_one = -1;

u64 test_extremes(void) {
  return fold(least / one) + fold(least / least) * 3 +
         fold((least + 1) / minus_one) * 5 +
         fold((u128)minus_one / (u128)least) * 7 +
         fold((u128)minus_one % (u128)least) * 11;
}

u64 test_overflow(void) {
  u64 sum = 0;
  for (int i = 0; i < ROUNDS; i++) {
    u128 x = wide_pattern() >> (i & 64), y = wide_pattern(), product;
    s128 signed_product;
    sum = mix(sum, __builtin_mul_overflow(x, y, &product));
    sum = mix(sum, __builtin_mul_overflow((s128)x, (s128)y, &signed_product));
    sum = mix(sum, fold(product) + fold(signed_product));
  }
  return sum;
}
