// A remedy that would cost another program a kernel is left out of the
// functions that they share, and still cures the rest.
//
// RUN: %bpf-cc -mcpu=v3 %s -o %t.o
// RUN: kernel-run %t.o --program plain --returns 7
// RUN: kernel-run %t.o --program long_loop --from 6.12 --returns 14

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 bytes[1024] = {3, 4};

__noinline int add_bytes(void) {
  unsigned sum = 0;
#pragma nounroll
  for (int i = 0; i < 128; i++)
    sum += bytes[i];
  return sum;
}

// A trial has only the functions that its programs use.
int successor(int x) { return x + 1; }
int next(int x) __attribute__((alias("successor")));

SEC("xdp") int plain(void *ctx) { return add_bytes(); }

SEC("xdp") int long_loop(void *ctx) {
  unsigned sum = 0;
#pragma nounroll
  for (unsigned i = 0; i < 300 * 1024; i++)
    sum += bytes[i & 1023];
  return sum / 300 + add_bytes();
}
