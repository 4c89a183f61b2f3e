// A choice between a pointer and null must not become a mask on the pointer.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__s64 flags = -4;
int seven = 7;

static __noinline int read_if_there(int *value) { return value ? *value : 0; }

SEC("tc") int by_a_bit(void *ctx) {
  return read_if_there(flags & 4 ? &seven : 0);
}

SEC("tc") int by_the_sign(void *ctx) {
  return read_if_there(flags < 0 ? &seven : 0);
}

char LICENSE[] SEC("license") = "GPL";
