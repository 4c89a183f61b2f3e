// A jump on bits teaches the verifier those bits. Where it would use them
// later, it would walk the rest once for each combination.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: kernel-run --returns 3 < %t.o
// RUN: bpf-verify %t.o | FileCheck %s
// CHECK-COUNT-2: accepted: {{[0-9]{1,3} }}instructions

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 input = 0x10005;
__u64 counts[20], others[4];

#define ONE(bit)                                                               \
  if (flags & 1 << (bit))                                                      \
    counts[bit]++;
#define FOUR(bit) ONE(bit) ONE(bit + 1) ONE(bit + 2) ONE(bit + 3)
#define ALL() FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16)

SEC("tc") int tested_again(void *ctx) {
  __u32 flags = input;
  ALL();
  if (flags & 3)
    others[0]++;
  return !!counts[0] + !!counts[2] + !!counts[16];
}

SEC("tc") int used_as_index(void *ctx) {
  __u32 flags = input;
  ALL();
  others[flags & 3] = 3;
  return others[1];
}
