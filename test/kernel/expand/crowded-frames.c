// What makes a crowded frame fit keeps the program's meaning.
//
// RUN: difftest compare %s --kernel 6.12,5.10 --cpu v3 --opt O2

#include "Inputs/program.h"

// clang-format off
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13)
// clang-format on
#define FIELD(i) u32 field##i;
struct before {
  EACH(FIELD)
};
struct after {
  EACH(FIELD)
};

volatile unsigned shift, one = 1;

static NOINLINE void touch(char *p) { *(volatile char *)p = 0; }

// A header of another type replaces the one that was read, so no load can be
// repeated later.
PROGRAM(test_rewritten_header) {
  char log[320];
  touch(log);
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;
  struct before *old = (void *)data;
  struct after *new = (void *)(data + (shift & 4));
  if ((u8 *)(old + 1) > end || (u8 *)(new + 1) > end)
    return 0;
  u32 hash = 0;
#define READ(i) u32 value##i = old->field##i;
#define WRITE(i) new->field##i = 1000 + i;
#define MIX(i) hash = (hash * 31) ^ value##i;
  EACH(READ) EACH(WRITE) EACH(MIX) return hash >> 1;
}

static NOINLINE int fill(char *p, int first) {
  for (int i = 0; i < 8; i++)
    p[i] = first + i;
  return p[first & 7];
}

// The arrays are not in use together, but their addresses must differ.
PROGRAM(test_compared_addresses) {
  char a[220], b[220];
  const char *best = 0;
  int x = fill(a, one);
  if (x > 1)
    best = a;
  int y = fill(b, one - 1);
  for (int i = 0; i < 4 && i < (int)one; i++)
    if (y > x + (int)one)
      best = b;
  return best == b ? 2 : best == a;
}

PROGRAM(test_ordered_addresses) {
  char a[220], b[220];
  int order = ((u64)a < (u64)b) + ((u64)b < (u64)a);
  int x = fill(a, one);
  return order * 100 + x + fill(b, one);
}
