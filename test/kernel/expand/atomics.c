// Ordered loads and stores, fences and narrow operations load on kernels that
// have no instructions for them.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3 --cflags='-g -mllvm -bpf-atomic-attempts=64'
// RUN: difftest compare %s --kernel 6.12 --cpu v4 --opt O2 \
// RUN:   --cflags='-DONLY_SEQ_CST -mllvm -bpf-atomic-attempts=64'

#include "Inputs/program.h"

u32 message, posted, users = 20;
_Atomic u64 epoch;
_Atomic u16 phase;
u8 marks[13];

TEST(relaxed) {
  __atomic_store_n(&message, data[30], __ATOMIC_RELAXED);
  BARRIER();
  return __atomic_load_n(&message, __ATOMIC_RELAXED);
}

#ifndef ONLY_SEQ_CST
TEST(release_and_acquire) {
  __atomic_store_n(&posted, data[31], __ATOMIC_RELEASE);
  BARRIER();
  return __atomic_load_n(&posted, __ATOMIC_ACQUIRE);
}
#endif

TEST(sequentially_consistent) {
  epoch = data[32];
  phase = data[2];
  BARRIER();
  return epoch * phase;
}

TEST(fence) {
  message = data[8];
  __sync_synchronize();
  posted = data[1];
  return message + posted;
}

TEST(subtract) {
  __sync_fetch_and_sub(&users, data[3]);
  return __sync_fetch_and_add(&users, 1);
}

struct flags {
  u8 kind, bits;
  u16 count;
} flags = {3, 0x11, 65535};

static NOINLINE u8 set_bits(u8 *where, u8 bits) {
  return __sync_fetch_and_or(where, bits);
}

TEST(narrow_bits) {
  u32 old = set_bits(&flags.bits, data[6]);
  set_bits(&marks[data[12] & 12], 5);
  return old << 16 | flags.bits << 8 | flags.kind + marks[12];
}

TEST(narrow_arithmetic) {
  __sync_fetch_and_add(&flags.count, data[2]);
  __sync_fetch_and_sub(&marks[1], data[1]);
  return __sync_val_compare_and_swap(&marks[1], 255, 7) + marks[1] + marks[2] +
         flags.count;
}

u64 highest = 10;
TEST(maximum) {
  __atomic_fetch_max(&highest, (u64)data[44], __ATOMIC_RELAXED);
  return highest;
}

// Its section is shorter than a word.
#ifdef __bpf__
SEC(".data.lone")
#endif
u8 lone = 1;
TEST(last_byte_of_section) { return __sync_xor_and_fetch(&lone, data[6]); }
