// A callback that is chosen at run time changes its context like any other.
//
// RUN: %bpf-cc -mllvm -bpf-force-remedies=10 %s | kernel-run --from 6.1 --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 table[64] = {[0] = 7, [5] = 42};
unsigned counts_up = 1;

static long up(__u32 round, unsigned *count) { return ++*count, 0; }
static long down(__u32 round, unsigned *count) { return --*count, 0; }

SEC("xdp") int count(void *ctx) {
  unsigned count = 0;
  bpf_loop(5, counts_up ? up : down, &count, 0);
  return table[count & 63];
}
