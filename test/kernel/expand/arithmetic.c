// Signed, wide and floating-point arithmetic passes the verifier.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3 --cflags=-g

#include "Inputs/program.h"

typedef unsigned __int128 u128;

u64 ticks = 0xfedcba9876543210, numerator = 1000000007, denominator = 998244353;

TEST(signed_division) {
  int change = data[2] - data[61];
  s64 wide = change * (s64)numerator;
  return 5000 + change / data[7] * 100 + change % data[7] +
         wide / -data[9] % 10;
}

TEST(wide_product) {
  u128 product = (u128)ticks * (numerator << data[20]);
  return product >> 70 ^ product;
}

// The optimiser finds the closed form, which needs 65 bits.
TEST(sum_of_products) {
  u64 sum = 0;
  for (u64 i = 0, count = data[30]; count > i; i++)
    sum += i * (i + 3);
  return sum;
}

TEST(wide_division) {
  u128 scaled = (u128)ticks * numerator;
  return scaled / denominator ^ -(__int128)scaled % (ticks + data[1]);
}

TEST(moving_average) {
  float average = 0;
  for (int i = 0; i < 64; i++)
    average += (data[i] - average) * 0.25f;
  return average * 1000;
}

TEST(deviation) {
  double sum = 0, squares = 0;
  for (int i = 0; i < 16; i++) {
    double sample = data[i * 3] / 7.0;
    double square = sample * sample;
    sum += sample;
    squares += square;
  }
  double mean = sum / 16, square = mean * mean;
  return __builtin_sqrt(squares / 16 - square) * 1e6;
}

// The result is an index, so the verifier must be precise about it.
TEST(histogram) {
  u32 total = 0;
  for (int i = 1; i < 9; i++) {
    float ratio = (float)data[i * 5] / data[63];
    u32 bucket = ratio < 0.5f ? ratio * 64 : __builtin_floorf(ratio * 50);
    if (bucket < 64)
      total += primes[bucket];
  }
  return total;
}

TEST(remainder) { return __builtin_fmod(ticks, data[13] + 0.3) * 1000; }
