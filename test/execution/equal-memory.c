// Tests of memory for equality, with the difference in each byte in turn.
//
// RUN: difftest compare %s --cpu v1,v3,v4

_Alignas(8) unsigned char left[48], right[48];
volatile int seen;

#define TEXT "0123456789abcdefghijklmnopqrstuvwxyzABCD"

__attribute__((noinline)) static void differ_at(unsigned from, unsigned at) {
  for (unsigned i = 0; i < 40; i++)
    left[from + i] = right[i] = TEXT[i];
  left[from + at] ^= 0x80;
}

#define TEST(from, size)                                                       \
  unsigned long long test_##from##_##size(void) {                              \
    unsigned long long sum = 0;                                                \
    for (unsigned at = 0; at <= size; at++) {                                  \
      differ_at(from, at);                                                     \
      sum = sum * 3 + !__builtin_memcmp(left + from, right, size);             \
      sum = sum * 3 + !!__builtin_memcmp(TEXT, left + from, size);             \
      differ_at(from, size - at);                                              \
      if (__builtin_memcmp(left + from, right, size))                          \
        sum += ++seen;                                                         \
    }                                                                          \
    return sum;                                                                \
  }

TEST(0, 3)
TEST(0, 16)
TEST(0, 31)
TEST(1, 6)
TEST(2, 6)
TEST(4, 20)
