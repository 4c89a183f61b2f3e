// Software floating point gives the bits that the host's hardware gives, on all
// pairs of edge values and on random operands. All NaNs count as one.
//
// RUN: difftest compare %s --cpu v3 --opt O2 --endian little --cflags=-g
// RUN: difftest compare %s --cpu v1 --opt O0 --endian big

#include "Inputs/operands.h"

#define FORMAT(T, Bits, Fraction, f)                                           \
  static T make_##T(Bits bits) {                                               \
    T x;                                                                       \
    __builtin_memcpy(&x, &bits, sizeof x);                                     \
    return x;                                                                  \
  }                                                                            \
  static u64 bits_##T(T x) {                                                   \
    Bits bits;                                                                 \
    __builtin_memcpy(&bits, &x, sizeof x);                                     \
    return x != x ? 1 : bits;                                                  \
  }                                                                            \
  /* Every mix of a sign, a special exponent and a special fraction. */        \
  static T edge_##T(unsigned i) {                                              \
    const Bits top = (Bits) - 1 >> (Fraction + 1), one = top / 2;              \
    const Bits full = ((Bits)1 << Fraction) - 1;                               \
    const Bits exponents[] = {                                                 \
        0, 1, one - 1, one, one + Fraction, top - 1, top};                     \
    const Bits fractions[] = {0, 1, full / 2 + 1, full};                       \
    return make_##T((Bits)(i & 1) << (sizeof(T) * 8 - 1) |                     \
                    exponents[i / 8] << Fraction | fractions[i / 2 % 4]);      \
  }                                                                            \
  /* Near in size to `other`, so that sums cancel and round. */                \
  static T near_##T(T other) {                                                 \
    Bits high = bits_##T(other) >> Fraction << Fraction;                       \
    return make_##T(high +                                                     \
                    ((Bits)pattern() >> (sizeof(T) * 8 - Fraction - 4)));      \
  }                                                                            \
  static u64 for_pairs_##T(u64 (*check)(T, T), unsigned step) {                \
    u64 sum = 0;                                                               \
    for (unsigned i = 0; i < 56 * 56; i += step)                               \
      sum = mix(sum, check(edge_##T(i / 56), edge_##T(i % 56)));               \
    for (unsigned i = 0; i < ROUNDS; i += step) {                              \
      T x = make_##T(pattern());                                               \
      sum = mix(sum, check(x, make_##T(pattern())));                           \
      sum = mix(sum, check(x, near_##T(x)));                                   \
      x = near_##T(1);                                                         \
      sum = mix(sum, check(x, -near_##T(x)));                                  \
    }                                                                          \
    return sum;                                                                \
  }                                                                            \
  TEST(T, add, 1, bits_##T(x + y))                                             \
  TEST(T, subtract, 3, bits_##T(x - y))                                        \
  TEST(T, multiply, 1, bits_##T(x *y))                                         \
  TEST(T, divide, 1, bits_##T(x / y))                                          \
  TEST(T, remainder, 5, bits_##T(__builtin_fmod##f(x, y)))                     \
  TEST(T, root, 5, bits_##T(__builtin_sqrt##f(y)))                             \
  TEST(T, compare, 1,                                                          \
       (x < y) | (x <= y) << 1 | (x > y) << 2 | (x >= y) << 3 |                \
           (x == y) << 4 | __builtin_islessgreater(x, y) << 5 |                \
           __builtin_isunordered(x, y) << 6)                                   \
  TEST(T, classify, 3,                                                         \
       !!__builtin_isinf(y) | __builtin_isnormal(y) << 1 |                     \
           __builtin_isfinite(y) << 2 | __builtin_isfpclass(y, 0x94) << 3)     \
  TEST(T, signs, 3,                                                            \
       bits_##T(__builtin_copysign##f(x, y)) + bits_##T(__builtin_fabs##f(y))) \
  TEST(T, extremes, 3,                                                         \
       x != x || y != y || x == y ? 0                                          \
                                  : mix(bits_##T(__builtin_fmin##f(x, y)),     \
                                        bits_##T(__builtin_fmax##f(x, y))))    \
  TEST(T, floor, 3, bits_##T(__builtin_floor##f(y)))                           \
  TEST(T, ceil, 3, bits_##T(__builtin_ceil##f(y)))                             \
  TEST(T, trunc, 3, bits_##T(__builtin_trunc##f(y)))                           \
  TEST(T, round, 3, bits_##T(__builtin_round##f(y)))                           \
  TEST(T, rint, 3, bits_##T(__builtin_rint##f(y)))                             \
  TEST(T, to_integer, 3,                                                       \
       (y > -0x1p31 && y < 0x1p31 ? (u64)(int)y : 0) +                         \
           (y >= -0x1p63 && y < 0x1p63 ? (u64)(s64)y : 0) +                    \
           (y > -1 && y < 0x1p64 ? (u64)y : 0) +                               \
           (y > -0x1p127 && y < 0x1p127 ? fold((s128)y) : 0))                  \
  u64 test_from_integer_##T(void) {                                            \
    u64 sum = 0;                                                               \
    for (unsigned i = 0; i < ROUNDS; i++) {                                    \
      u128 n = wide_pattern();                                                 \
      T all[] = {(int)n,  (unsigned)n, (s64)n,        (u64)n,                  \
                 (s128)n, n >> 1,      (signed char)n};                        \
      for (unsigned k = 0; k < 7; k++)                                         \
        sum = mix(sum, bits_##T(all[k]));                                      \
    }                                                                          \
    return sum;                                                                \
  }

#define TEST(T, name, step, result)                                            \
  static u64 name##_##T(T x, T y) { return result; }                           \
  u64 test_##name##_##T(void) { return for_pairs_##T(name##_##T, step); }

FORMAT(float, unsigned, 23, f)
FORMAT(double, u64, 52, )
TEST(float, widen, 1, bits_double(y))
TEST(double, narrow, 1, bits_float(y) + bits_float(y * 0x1p-140))
