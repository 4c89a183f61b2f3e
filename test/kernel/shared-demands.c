// For size, no program gets the code that its constants would have removed, if
// the loader or the kernel would refuse that unseen.
//
// RUN: %bpf-cc -Os -mcpu=v3 %s > %t.o
// RUN: kernel-run --kernel 5.10 --program without_callback %t.o
// RUN: kernel-run --kernel 5.10 --program without_atomic %t.o
// RUN: kernel-run --kernel 6.12 %t.o
// RUN: %bpf-cc -Os -DRECURS %s | kernel-run --kernel 6.12
// RUN: llvm-nm %t.o | FileCheck %s
// CHECK: t count_with_callback

#include "Inputs/long-work.h"

static long add(__u32 index, void *sum) {
  *(__u64 *)sum += index;
  return 0;
}

static __always_inline void count_with_callback(__u64 key, int is_new) {
  if (is_new)
    bpf_loop(100, add, &key, 0);
  WORK(key);
}

__u64 flags;

static __always_inline void count_with_atomic(__u64 key, int is_new) {
  if (is_new)
    key += __sync_fetch_and_or(&flags, key);
  WORK(key);
}

extern int CONFIG_THAT_NO_KERNEL_HAS __kconfig;
extern const int symbol_that_no_kernel_has __ksym;

static __always_inline void count_with_extern(__u64 key, int mode) {
  if (mode == 9)
    key += CONFIG_THAT_NO_KERNEL_HAS;
  if (mode == 8)
    key += (__u64)&symbol_that_no_kernel_has;
  WORK(key + mode);
}

#define PROGRAM(name, count, first, second)                                    \
  SEC("tc") int name(void *ctx) {                                              \
    count(bpf_get_prandom_u32(), first);                                       \
    count(bpf_get_prandom_u32(), second);                                      \
    count(bpf_get_prandom_u32(), first);                                       \
    return 0;                                                                  \
  }

PROGRAM(with_callback, count_with_callback, 1, 1)
PROGRAM(without_callback, count_with_callback, 0, 0)
PROGRAM(with_atomic, count_with_atomic, 1, 1)
PROGRAM(without_atomic, count_with_atomic, 0, 0)
PROGRAM(without_extern, count_with_extern, 1, 20)

#ifdef RECURS
static int descend(int depth, unsigned left) {
  return left ? descend(depth + 1, left - 1) * 3 +
                    bpf_get_prandom_u32() % (depth + 2)
              : 0;
}

SEC("tc") int recursive(void *ctx) { return descend(0, flags & 3) & 1; }
#endif
