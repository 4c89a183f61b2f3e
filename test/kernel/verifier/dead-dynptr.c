// The verifier remembers a dynptr after its scope, so nothing takes its place.
//
// RUN: %bpf-cc -Werror %s | kernel-run --from 6.1 --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

long data[4] = {7};

static __always_inline long *slice(void) {
  struct bpf_dynptr whole;
  bpf_dynptr_from_mem(data, sizeof(data), 0, &whole);
  return bpf_dynptr_data(&whole, 0, 8);
}

SEC("tc") int filled_by_helper(void *ctx) {
  slice();
  long copy = 0;
  bpf_probe_read_kernel(&copy, sizeof(copy), data);
  return copy;
}

SEC("tc") int slice_outlives(void *ctx) {
  long *first = slice();
  volatile long other[2] = {1, 2};
  return first ? *first + other[1] - 2 : 0;
}

static __always_inline long peek(void) {
  struct {
    struct bpf_dynptr whole;
    char buffer[256];
  } state;
  bpf_dynptr_from_mem(data, sizeof(data), 0, &state.whole);
  bpf_dynptr_read(state.buffer, 8, &state.whole, 0, 0);
  return state.buffer[0];
}

// Two large variables must still share their place.
SEC("tc") int crowded(void *ctx) {
  long first = peek();
  volatile long other[36] = {};
  return first + other[0];
}
