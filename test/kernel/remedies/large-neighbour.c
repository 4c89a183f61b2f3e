// A remedy for one program must not lose a large one that shares a function.
//
// RUN: %bpf-cc -w %s | kernel-run --program large --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile __u32 values[64];

__noinline int sum(int seed) {
#pragma nounroll
  for (int i = 0; i < 2000; i++)
    seed += values[i & 63];
  return seed;
}

SEC("tc") int large(void *ctx) {
#pragma unroll
  for (int i = 0; i < 400; i++)
    values[i & 63] += 2 * i;
#pragma nounroll
  for (int i = 0; i < 2000; i++)
    values[i & 63] ^= 2 * i;
  return sum(1) & 1;
}

SEC("tc") int endless(void *ctx) {
  __u32 total = 0;
  for (int i = 0; i < 300000; i++)
    total += values[i & 63];
  return sum(total) & 1;
}

char LICENSE[] SEC("license") = "GPL";
