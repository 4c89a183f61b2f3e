// For size, a function is not shared if it would take a narrow number through
// the stack, where the verifier loses its bounds.
//
// RUN: %bpf-cc -Oz %s | kernel-run --returns 24
// RUN: %bpf-cc -Oz -mllvm -bpf-verify=off %s | kernel-run --returns 24

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct window {
  __u32 start, mask;
};
__u8 bytes[16] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2};
volatile __u32 noise;

#define FOUR(x) x, x, x, x

static __always_inline int sum(struct window *w) {
  int total = 0;
  FOUR(FOUR(noise += bpf_get_prandom_u32()));
  FOUR(total += bytes[w->start + (noise & w->mask)]);
  return total;
}

SEC("tc") int windows(void) {
  struct window low = {0, 7}, high = {8, 3};
  return sum(&low) + sum(&high) + sum(&low) + sum(&high);
}
