// A narrow atomic operation changes its own bytes only, wherever they are in
// their word.
//
// RUN: difftest compare %s --cpu v1,v3 --cflags='-mllvm -bpf-atomic-attempts=4'

#define ROUNDS 40
#include "Inputs/operands.h"

#define ORDER __ATOMIC_SEQ_CST

#define TEST(name, T, index)                                                   \
  T name[7];                                                                   \
  u64 test_##name(void) {                                                      \
    u64 sum = 0;                                                               \
    for (int i = 0; i < ROUNDS; i++) {                                         \
      T *p = &name[index], expected = i & 1 ? *p : next();                     \
      sum = mix(sum, __atomic_compare_exchange_n(p, &expected, next(), 0,      \
                                                 ORDER, ORDER));               \
      sum = mix(sum, expected);                                                \
      sum = mix(sum, __atomic_fetch_add(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_fetch_and(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_fetch_or(p, next(), ORDER));                     \
      sum = mix(sum, __atomic_fetch_sub(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_fetch_xor(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_fetch_nand(p, next(), ORDER));                   \
      sum = mix(sum, __atomic_fetch_max(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_fetch_min(p, next(), ORDER));                    \
      sum = mix(sum, __atomic_exchange_n(p, 0, ORDER));                        \
      sum = mix(sum, __atomic_exchange_n(p, next(), ORDER));                   \
      __atomic_store_n(p, __atomic_load_n(p, ORDER) ^ 3, ORDER);               \
      for (int k = 0; k < 7; k++)                                              \
        sum = mix(sum, name[k]);                                               \
    }                                                                          \
    return sum;                                                                \
  }

TEST(any_byte, signed char, next() % 7)
TEST(first_byte, unsigned char, 0)
TEST(fourth_byte, unsigned char, 3)
TEST(any_half, unsigned short, next() % 7)
TEST(second_half, short, 1)
TEST(word, int, next() % 7)
TEST(double_word, u64, next() % 7)

#ifdef __bpf__
#pragma clang attribute push(__attribute__((preserve_static_offset)),          \
                             apply_to = record)
#endif
struct fixed {
  int before, flag;
} fixed;
#ifdef __bpf__
#pragma clang attribute pop
#endif

u64 test_static_offset(void) {
  struct fixed *volatile chosen = &fixed, *object = chosen;
  __atomic_store_n(&object->flag, 5, ORDER);
  return __atomic_load_n(&object->flag, __ATOMIC_ACQUIRE);
}
