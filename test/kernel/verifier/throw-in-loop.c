// The newest kernels fail on a bpf_throw() that seems to go on with its loop.
//
// RUN: %bpf-cc %s | kernel-run --from 6.12 --libbpf current --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

void bpf_throw(__u64 result) __ksym;

const volatile unsigned queues = 1;
unsigned long counts[64] = {1UL << 40};

SEC("tc") int prog(void *ctx) {
  unsigned long total = 0;
  for (unsigned i = 0; i < queues; i++) {
    total += counts[i];
    if (total >= 1UL << 40)
      bpf_throw(5);
  }
  return total & 1;
}

char LICENSE[] SEC("license") = "GPL";
