// Each program needs a remedy, and invites a proof of something that is false.
// The check that the proof leads to would stop it, or change its result.
//
// RUN: difftest compare %s --kernel 6.12 --cpu v3 --opt O2 --cflags=-g

#include "../../../utils/differential/prelude.h"

#define BEGIN()                                                                \
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;          \
  if (end - data < 64)                                                         \
    return 0;                                                                  \
  long length = end - data, sum = 1000;                                        \
  if (length > 200)                                                            \
  length = 200
#define NEXT(i) i += 1 + (data[i] & 1)

// `mark - back` is hoisted, and has the offset that stands for null.
PROGRAM(test_just_before_start) {
  BEGIN();
  u8 *mark = 0;
  for (long i = 0; i < 8; NEXT(i))
    if (data[i] == 0)
      mark = data + i;
  long back = data[1] & 3;
  for (long i = 4; i < length - 8; NEXT(i)) {
    sum += data[length - 1 - i];
    if (!(data[i] & 2) && mark) {
      u8 *p = mark + i - back;
      if (p >= data && p < end)
        sum += *p * 100;
    }
  }
  return sum;
}

PROGRAM(test_null_as_number) {
  BEGIN();
  u8 *found = 0, *missing = 0;
  for (long i = 0; i < length; NEXT(i)) {
    sum += data[length - 1 - i];
    if (data[i] == 1)
      found = data + i;
    if (data[i] == 99)
      missing = data + i;
  }
  return sum + ((unsigned long)missing + 8 < (unsigned long)found ? 300 : 0);
}

u8 table[512] = {[3] = 1, [100] = 55, [303] = 77};

// `x | y` is hoisted as a disjoint `or`, which it is only if `x < 16`.
PROGRAM(test_hoisted_or) {
  BEGIN();
  u64 x = data[63], y = (data[1] ? ~data[0] : data[2]) & 0xf0;
  for (long i = 0; i < length; NEXT(i)) {
    sum += data[length - 1 - i];
    if ((data[i] & 2) && x < 16)
      sum += table[(x | y) < 5 ? 5 : x | y];
  }
  return sum + table[x + y];
}

u64 least = 3;

// Likewise an extension of what is not negative only there.
PROGRAM(test_hoisted_extension) {
  BEGIN();
  s8 x = data[55] + 145;
  u64 floor = least & 63;
  for (long i = 0; i < length; NEXT(i)) {
    sum += data[length - 1 - i];
    if ((data[i] & 2) && x >= 0)
      sum += table[(u64)x > floor ? (u64)x : floor];
  }
  return sum + table[(u8)x >> 1];
}

PROGRAM(test_far_index) {
  BEGIN();
  long previous = __LONG_MAX__;
  for (long i = 0; i < length; NEXT(i)) {
    if (previous != __LONG_MAX__)
      sum += data[previous];
    sum += data[length - 1 - i];
    if (data[i] & 4)
      previous = i;
  }
  return sum;
}

u8 far_apart[64] = {[0] = 1, [32] = 100};

// A flag that is subtracted is read with its sign, and so is -1 where it holds.
PROGRAM(test_subtracted_flag) {
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;
  if (end - data < 40)
    return 0;
  u32 count = data[7] & 7;
  u8 places[8];
  int sum = 0, left = 40;
  for (u32 i = 0; i < count; i++)
    places[i] = data[i] % 40;
  for (u32 i = 0; i < count; i++)
    sum += data[places[i]];
  _Bool is_large = 0;
  for (u32 i = 0; i < count; i++) {
    sum += far_apart[is_large ? 32 : 0];
    is_large = data[i] > 3;
    left -= is_large;
    sum += far_apart[left & 63];
  }
  return sum;
}
