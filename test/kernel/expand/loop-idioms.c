// The optimiser turns these loops into memmove, memset and strlen.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3 --opt O2

#include "Inputs/program.h"

u32 samples[12] = {9, 8, 7, 6, 5, 4, 3, 2, 1};
TEST(shift_down) {
  u32 count = data[4];
  if (count > 11)
    return 0;
  for (u32 i = 0; i < count; i++)
    samples[i] = samples[i + 1];
  return samples[0] * 100 + samples[3] * 10 + samples[4];
}

u32 queue[12] = {1, 2, 3, 4, 5, 6, 7};
TEST(shift_up) {
  u64 count = data[5];
  if (count > 11)
    return 0;
  for (u64 i = count; i > 0; i--)
    queue[i] = queue[i - 1];
  return queue[1] * 100 + queue[5] * 10 + queue[6];
}

TEST(clear_on_stack) {
  u64 words[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  int count = data[3];
  if (count > 8)
    return 0;
  for (int i = 0; i < count; i++)
    words[i] = 0;
  BARRIER_FOR(words);
  return words[2] * 10 + words[3];
}

char name[20] = "ksoftirqd";
TEST(measure) {
  u64 length = 0;
  while (name[length])
    length++;
  return length;
}
