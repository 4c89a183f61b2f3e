// The loader may still move and resize the fields of a program that needed a
// remedy.
//
// RUN: difftest compare %s --kernel 6.12,newest --cpu v3 --opt O2 --cflags=-g

#include "../../../utils/differential/prelude.h"

#ifdef TARGET_LAYOUT
struct moved {
  u32 added, first, second;
} keep_moved;
struct resized {
  u32 first, second;
} keep_resized;
struct trimmed {
  u32 first;
} keep_trimmed;
#define IF_PRESENT(p, statement)
#else
struct moved {
  u32 first, second;
} __attribute__((preserve_access_index));
struct resized {
  u64 first, second;
} __attribute__((preserve_access_index));
struct trimmed {
  u32 first, gone;
} __attribute__((preserve_access_index));
#define IF_PRESENT(p, statement)                                               \
  if (__builtin_preserve_field_info((p)->gone, 2))                             \
  statement
#endif

_Alignas(8) u32 words[8] = {1, 2, 3, 4, 5, 6, 7, 8};

// The verifier rejects this as it stands.
static INLINE int sum_backwards(struct xdp_md *ctx) {
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;
  if (end - data < 40)
    return 0;
  unsigned length = end - data, sum = 0;
  if (length > 200)
    length = 200;
  for (unsigned i = 0; i < length; i += 1 + (data[i] & 1))
    sum += data[length - 1 - i];
  return sum * 100;
}

PROGRAM(test_moved) {
  return sum_backwards(ctx) + ((struct moved *)words)->second;
}

PROGRAM(test_resized) {
  return sum_backwards(ctx) + ((u64)((struct resized *)words)->first >> 32);
}

PROGRAM(test_resized_in_callback) {
  volatile struct resized *p = (void *)words;
  u64 sum = 0;
  for (unsigned i = 0; i < 300000; i++)
    sum += (u64)p->first >> 32 ? 2 : 1;
  return sum;
}

#ifdef __bpf__
static long (*probe_read)(void *, u32, const void *) = (void *)113;
#else
#define probe_read(to, size, from) __builtin_memcpy(to, from, size)
#endif

// A helper that takes any address sees the record as it was declared.
PROGRAM(test_record_stays_whole) {
  struct {
    int first, second;
    u8 *data;
    long third, fourth;
  } record = {1, 2, (u8 *)(long)ctx->data, 1000, 2000};
  int copy[7];
  probe_read(copy, sizeof(copy), &record.second);
  return sum_backwards(ctx) + copy[3] + copy[5];
}

PROGRAM(test_resized_on_stack) {
  u64 copy[4];
  probe_read(copy, sizeof(copy), words);
  return sum_backwards(ctx) + ((u64)((struct resized *)copy)->first >> 32);
}

// The field moves to where it is aligned only for its new size.
PROGRAM(test_narrowed_on_stack) {
  u64 copy[4];
  probe_read(copy, sizeof(copy), words);
  return sum_backwards(ctx) + ((struct resized *)copy)->second;
}

volatile u32 ten = 10;

PROGRAM(test_missing_in_callback) {
  struct trimmed *p = (void *)words;
  u32 sum = p->first;
  for (unsigned i = 0; i < 300000; i++) {
    u32 value = 1;
    IF_PRESENT(p, probe_read(&value, 4, &p->gone));
    sum += value + ten;
  }
  return sum;
}
