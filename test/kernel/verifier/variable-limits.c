// Loops whose limit has been checked load as they are, and need no clamps.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 6
// RUN: %bpf-cc -Rpass=bpf-verifier %s 2>&1 >/dev/null | FileCheck %s --allow-empty

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

int count = 3;
const volatile unsigned limit = 3;
unsigned numbers[16] = {1, 2, 3}, sums[16];

// The test is of the `int`, and the loop compares the `long`.
SEC("tc") int extended(void *ctx) {
  unsigned long n = count, sum = 0;
  if (n < 1)
    return 1;
  bpf_printk("not empty");
  if (n > 16)
    return 0;
#pragma nounroll
  for (unsigned long i = 0; i < n; i++)
    sum += bpf_get_prandom_u32() ? i + 1 : 0;
  return sum;
}

// CHECK-NOT: the offset is between
SEC("tc") int unrolled(void *ctx) {
  long n = limit, sum = 0;
  if (n > 16)
    return 0;
#pragma unroll 4
  for (long i = 0; i < n; i++) {
    if (!numbers[i])
      break;
    sums[i] += numbers[i];
    sum += numbers[i];
  }
  return sum;
}
