// Memory and string routines at each length, overlap and alignment, against the
// host's C library.
//
// RUN: difftest compare %s --cpu v1,v3

#include "Inputs/operands.h"

// Not static, so that the optimiser keeps what is done to them.
_Alignas(8) unsigned char block[2200], other[2200];
char left[24], right[24], joined[48];

__attribute__((noinline)) static u64 digest(const void *start, unsigned size) {
  u64 sum = 0;
  for (unsigned i = 0; i < size; i++)
    sum = mix(sum, ((const unsigned char *)start)[i]);
  return sum;
}

__attribute__((noinline)) static void refill(unsigned size) {
  for (unsigned i = 0; i < size; i++) {
    block[i] = next();
    other[i] = next();
  }
}

static int sign(int x) { return (x > 0) - (x < 0); }

volatile unsigned zero, eight = 8;

#define STEP(operation, size)                                                  \
  operation;                                                                   \
  sum = mix(sum, digest(block, size))

#define CONSTANT(size)                                                         \
  u64 test_constant_##size(void) {                                             \
    u64 sum = 0;                                                               \
    refill(size + 16);                                                         \
    STEP(__builtin_memmove(block + 8, block, size), size + 16);                \
    STEP(__builtin_memmove(block, block + 8, size), size + 16);                \
    STEP(__builtin_memmove(block + 1, block, size), size + 16);                \
    STEP(__builtin_memmove(block + 2, block + 4, size), size + 16);            \
    STEP(__builtin_memmove(block + zero, block + eight, size), size + 16);     \
    STEP(__builtin_memmove(block + eight, block + zero, size), size + 16);     \
    STEP(__builtin_memcpy(block + 1, other, size), size + 16);                 \
    STEP(__builtin_memcpy(block, other, size), size + 16);                     \
    sum = mix(sum, sign(__builtin_memcmp(block, other, size)));                \
    sum = mix(sum, sign(__builtin_memcmp(block, other, size + 8)));            \
    STEP(__builtin_memset(block, eight, size), size + 16);                     \
    STEP(__builtin_memset(block + 3, 0xa5, size), size + 16);                  \
    return sum;                                                                \
  }

CONSTANT(7)
CONSTANT(47)
CONSTANT(131)
CONSTANT(1031)
CONSTANT(2175)

u64 test_variable(void) {
  u64 sum = 0;
  for (unsigned i = 0; i < 100; i++) {
    unsigned size = next() % 20, to = next() & 7, from = next() & 7;
    refill(96);
    STEP(__builtin_memmove(block + to, block + from, size), 32);
    STEP(__builtin_memmove(block + 8, block, size * 4), 96);
    STEP(__builtin_memcpy(block, other, (u64)(size & 7) * 8), 96);
    sum = mix(sum, sign(__builtin_memcmp(block, other, size)));
    STEP(__builtin_memset(block + to, from, size), 32);
  }
  return sum;
}

__attribute__((noinline)) static void make_string(char *text) {
  unsigned length = next() % 24;
  for (unsigned i = 0; i < 24; i++)
    text[i] = i == length ? 0 : next() % 16 ? 'a' : next();
}

static u64 position(const void *found) {
  return found ? (const char *)found - left : 99;
}

u64 test_strings(void) {
  u64 sum = 0;
  for (unsigned i = 0; i < 200; i++) {
    make_string(left);
    make_string(right);
    u64 limit = next() % 25, length = __builtin_strlen(left);
    int wanted = left[next() % 24];
    sum = mix(sum, length);
    sum = mix(sum, __builtin_strlen(left + length / 2));
    sum = mix(sum, sign(__builtin_strcmp(left, right)));
    sum =
        mix(sum, sign(__builtin_strncmp(left, right, i & 1 ? limit : ~limit)));
    sum = mix(sum, position(__builtin_strchr(left, wanted)));
    sum = mix(sum, position(__builtin_strrchr(left, wanted)));
    sum = mix(sum, position(__builtin_memchr(left, wanted, limit)));
    __builtin_strcat(__builtin_strcpy(joined, left), right);
    sum = mix(sum, digest(joined, sizeof joined));
    sum = mix(sum, __builtin_stpcpy(joined, right) - joined);
    __builtin_strncpy(joined, left, limit);
    sum = mix(sum, digest(joined, sizeof joined));
  }
  return sum;
}

int wide[8] = {256, 1 << 24, 3};

// The optimiser turns this loop into wcslen.
u64 test_wide_string(void) {
  u64 length = 0;
  while (wide[length])
    length++;
  return length;
}
