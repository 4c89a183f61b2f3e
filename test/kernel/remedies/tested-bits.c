// A test of the bits that a loop has gathered keeps every set of them apart.
// Forgetting them needs no callback, so the oldest kernel accepts it too.
//
// RUN: %bpf-cc -Werror %s | kernel-run --returns 1
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: not bpf-verify %t.o 2>&1 | FileCheck %s
// CHECK: gather: rejected: the walk takes more than a million

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

unsigned char rules[24] = {1, 0, 0, 1};
long matches;

SEC("tc") int gather(void *ctx) {
  __u32 bits = 0;
#pragma nounroll
  for (int i = 0; i < 24; i++)
    if (rules[i]) {
      bits |= 1 << i;
      matches++;
    }
  if (bits == 9)
    return bpf_ktime_get_ns() != 0;
  return 0;
}
