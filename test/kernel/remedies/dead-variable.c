// The loop writes through a pointer that may be any variable's. One of those is
// dead by then, and what is done to it must not reach the array in its place.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 9375

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile long one = 1, two = 2;

SEC("tc") int weigh(void *ctx) {
  long first = one, second = two;
  __u8 counts[8] = {0}, *place, **holder = &place;
  barrier_var(holder);
  {
    __u8 scratch[16];
    *holder = scratch;
    barrier_var(holder);
    for (int i = 0; i < 16; i++)
      (*holder)[i] = first + i;
    counts[0] = scratch[second & 7];
  }
  __u8 weights[64] = {0};
  weights[second & 63] = 3;
  *holder = counts;
  barrier_var(holder);
  __u8 *counter = *holder;
  unsigned sum = 0;
  for (int i = 0; i < 200000; i++) {
    counter[i & 7] += i;
    sum += weights[i & 63];
  }
  one = counts[first & 7];
  return sum;
}
