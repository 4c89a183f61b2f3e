// Distances between pointers keep their unsigned order, where the pointers
// themselves become offsets.
//
// RUN: %bpf-cc -DVALUE='line + 5' -mllvm -bpf-force-remedies=10 %s \
// RUN:   | kernel-run --returns 3
// RUN: %bpf-cc -DVALUE=value -mllvm -bpf-force-remedies=10 -w %s -o %t.o
// RUN: bpf-run %t.o count_digits | FileCheck %s
// RUN: %bpf-cc -DVALUE='(char *)((long)value & ~2L)' \
// RUN:   -mllvm -bpf-force-remedies=10 -w %s -o %t.o
// RUN: bpf-run %t.o count_digits | FileCheck %s
// CHECK: count_digits returns 3{{$}}

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

_Alignas(8) char line[16] = "ab12=x345;678";
unsigned length = 13;
const char *volatile value;

static int is_within(const char *p, const char *low, const char *high) {
  return (unsigned long)(p - low) < (unsigned long)(high - low);
}

SEC("xdp") int count_digits(void *ctx) {
  if (length > sizeof line)
    return -1;
  const char *end = line + length, *stop = line;
  while (stop < end && *stop != ';')
    stop++;
  value = line + 5;
  const char *start = VALUE;
  int digits = 0;
  for (const char *p = line; p < end; p++)
    digits += *p >= '0' && *p <= '9' && is_within(p, start, stop);
  return digits;
}
