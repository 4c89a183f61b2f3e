// A carry that chooses among pointers needs its jump.
//
// RUN: %bpf-cc %s | kernel-run --returns 50

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile unsigned left[16], right[16];
long first, second SEC(".data.second");

SEC("tc") int choose(void *ctx) {
  long local = 0, *counters[] = {&first, &second, &local, &first};
  for (int i = 0; i < 100; i++) {
    unsigned term = left[i & 15], sum = term + right[i & 15];
    ++*counters[(i & 2) + (sum < term)];
  }
  return local;
}
