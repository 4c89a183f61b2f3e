// A probe read of a small variable into a record becomes a store.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s | FileCheck %s
// RUN: %bpf-cc -Werror %s | kernel-run --from 6.1 --returns 1
// RUN: %bpf-cc -Werror -mcpu=v1 %s | kernel-run --from 6.1 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

unsigned char record[64];
volatile __u32 start = 3, number = 0x04030201;

static __always_inline int append(__u32 *at, void *value, __u32 size) {
  if (*at > sizeof(record) - 8 ||
      bpf_probe_read_kernel(&record[*at], size, value))
    return 0;
  *at += size;
  return 1;
}

// CHECK-LABEL: numbers:
// CHECK-NOT: call 113
SEC("tc") int numbers(void *ctx) {
  __u32 at = start, word = number;
  __u16 half = number >> 8;
  return append(&at, &word, 4) && append(&at, &half, 2) && record[3] == 1 &&
         record[6] == 4 && record[7] == 2 && record[8] == 3 && !record[9];
}

// Here the read makes a number of a pointer.
// CHECK-LABEL: laundered:
// CHECK: call 113
SEC("tc") int laundered(void *ctx) {
  __u64 bits;
  bpf_probe_read_kernel(&bits, sizeof(bits), &ctx);
  return bits * 3 != 0;
}
