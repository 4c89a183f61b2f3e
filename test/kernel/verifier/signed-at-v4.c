// Two instructions of v4 tell the verifier less than those that they replace.
//
// RUN: %bpf-cc -mcpu=v4 -Os -mllvm -bpf-verify=off %s \
// RUN:   | kernel-run --from 6.12 --returns 13

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile unsigned count = 256;
const volatile _Bool prefers = 1;
unsigned long preferred[256], weights[256] = {13};
unsigned previous;

SEC("tc") int extended(void *ctx) {
  unsigned limit = count, from = previous & 255;
  int chosen = prefers ? preferred[from] : (from + 1) % limit;
  return (unsigned)chosen < limit ? weights[chosen] : 0;
}

unsigned long number = 12345;

SEC("tc") int halved(void *ctx) {
  unsigned long rest = number;
  int log = 0;
  for (int step = 32; step; step /= 2)
    if (rest >> step)
      rest >>= step, log += step;
  return log;
}

char LICENSE[] SEC("license") = "GPL";
