// Fields that have another size in the kernel, and bit-fields whose declared
// type is wider than their bytes.
//
// RUN: difftest compare %s --kernel 6.12 --cpu v1,v3,v4 --opt O2,Os --cflags=-g

#include "../../utils/differential/prelude.h"

#ifdef TARGET_LAYOUT
#define RELOCATED
struct shrunk {
  u32 first, second, third, fourth;
} keep_shrunk;
struct grown {
  u64 word;
} keep_grown;
struct small {
  u32 byte;
} keep_small;
struct shifted {
  unsigned added : 9, flag : 3;
  u8 count;
} keep_shifted;
#else
#define RELOCATED __attribute__((preserve_access_index))
struct shrunk {
  u64 first, second;
} RELOCATED;
struct grown {
  u32 word;
} RELOCATED;
struct small {
  u8 byte;
} RELOCATED;
struct shifted {
  unsigned flag : 3;
  u8 count;
} RELOCATED;
#endif

struct header {
  unsigned version : 4, length : 4;
  u8 protocol;
} __attribute__((packed)) RELOCATED;
#ifdef TARGET_LAYOUT
struct header keep_header;
#endif

#define BARRIER() asm volatile("" ::: "memory")
#define WORDS(name) _Alignas(8) u32 name[4] = {1, 2, 3, 4}
#define SHRUNK(words) ((struct shrunk *)words)

volatile u32 yes = 1;

WORDS(chosen);
PROGRAM(test_read_of_choice) {
  u64 value = yes ? SHRUNK(chosen)->first : SHRUNK(chosen)->second;
  return value >> 32;
}

WORDS(written);
PROGRAM(test_write_to_choice) {
  if (yes)
    SHRUNK(written)->first = 7;
  else
    SHRUNK(written)->second = 7;
  BARRIER();
  return written[0] * 10 + written[1];
}

WORDS(patched);
PROGRAM(test_write_of_part) {
  SHRUNK(patched)->first = (SHRUNK(patched)->first & ~0xffULL) | (u8)(yes + 4);
  BARRIER();
  return patched[0] * 10 + patched[1];
}

WORDS(widened);
PROGRAM(test_constant_with_top_bit) {
  ((struct grown *)widened)->word = 0x80000000;
  BARRIER();
  return widened[1] + (widened[0] >> 28);
}

volatile u64 wide = 0x500000007;

WORDS(truncated);
PROGRAM(test_value_with_upper_half) {
  ((struct grown *)truncated)->word = (u32)wide;
  BARRIER();
  return truncated[0] * 10 + truncated[1];
}

WORDS(selected);
PROGRAM(test_choice_with_top_bit) {
  ((struct small *)selected)->byte = yes ? 200 : 130;
  BARRIER();
  return selected[0];
}

PROGRAM(test_packed_at_end) {
  struct header *h = (void *)(long)ctx->data;
  if ((void *)(h + 1) > (void *)(long)ctx->data_end)
    return 99;
  h->length = 5;
  BARRIER();
  return h->length * 100 + h->version * 10 + h->protocol;
}

WORDS(flags);
PROGRAM(test_moved_to_next_byte) {
  ((struct shifted *)flags)->flag = 5;
  BARRIER();
  return flags[0];
}

#ifdef __bpf__
static long (*probe_read)(void *, u32, const void *) = (void *)113;
#else
#define probe_read(to, size, from) __builtin_memcpy(to, from, size)
#endif

u64 nine = 9;

WORDS(assigned);
PROGRAM(test_read_then_assigned) {
  __typeof__(SHRUNK(assigned)->first) *field =
      yes ? &SHRUNK(assigned)->first : &SHRUNK(assigned)->second;
  *field = ({
    u64 value;
    probe_read(&value, sizeof(value), &nine);
    value;
  });
  BARRIER();
  return assigned[0] * 10 + assigned[1];
}

u32 kept[1] = {0x100};
u8 spare[4];
PROGRAM(test_read_of_one_byte) {
  probe_read(&((struct small *)kept)->byte, 1, &nine);
#pragma unroll
  for (int i = 0; i < 4; i++)
    probe_read(&spare[i], 1, &nine);
  BARRIER();
  return kept[0];
}
