// Packets that are checked by their length, which tells the verifier nothing.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v2,v3 --opt O2
// RUN: %bpf-cc -mcpu=v3 -DUNSAFE %s | kernel-run --rejected 'invalid access to packet'

#include "../../../utils/differential/prelude.h"

#define DATA ((u8 *)(long)ctx->data)
#define END ((u8 *)(long)ctx->data_end)

u32 offset = 5;

#ifndef UNSAFE
PROGRAM(test_signed) { return END - DATA < 20 ? 0 : DATA[19]; }

PROGRAM(test_size) { return END - DATA < sizeof(u32[4]) ? 0 : DATA[15]; }

PROGRAM(test_length_is_used) {
  int length = END - DATA;
  return length < 14 ? 0 : DATA[12] + length;
}

PROGRAM(test_rest) {
  u8 *p = DATA + offset % 8;
  return END - p < 4 ? 0 : p[3];
}
#else
PROGRAM(one_too_far) { return END - DATA < 20 ? 0 : DATA[20]; }

PROGRAM(may_wrap) {
  u8 *p = DATA + offset % 256;
  return END - p < sizeof(u32) ? 0 : p[3];
}
#endif
