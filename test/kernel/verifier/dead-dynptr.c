// The verifier remembers a dynptr after its scope, so nothing takes its place.
//
// RUN: %bpf-cc -Werror %s | kernel-run --from 6.1 --returns 7
// RUN: %bpf-cc -Werror -DIN_LOOP %s | kernel-run --from 6.12 --returns 7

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

#ifdef IN_LOOP
SEC("tc") int after_large_record(void *ctx) {
  long first = peek();
  {
    long copy = 0;
    bpf_probe_read_kernel(&copy, sizeof(copy), data);
    return first & copy;
  }
}

SEC("tc") int in_large_frame(struct __sk_buff *skb) {
  char large[320];
  bpf_probe_read_kernel(large, sizeof(large), 0);
  long first = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++) {
    char header[16];
    struct bpf_dynptr whole;
    bpf_skb_load_bytes(skb, i, header, sizeof(header));
    data[1] += header[2];
    bpf_dynptr_from_mem(data, sizeof(data), 0, &whole);
    bpf_dynptr_read(&first, sizeof(first), &whole, 0, 0);
  }
  return first + large[data[2] & 255];
}
#endif

struct inner {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} some SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
  __uint(max_entries, 4);
  __type(key, __u32);
  __array(values, struct inner);
} outer SEC(".maps") = {.values = {&some}};

// Such loops start each round by clearing dead variables.
SEC("tc") int not_cleared(void *ctx) {
  __u32 row = 0, column = 0;
  bpf_map_lookup_elem(&some, &row);
  bpf_map_lookup_elem(&some, &column);
  long *sum = slice();
  if (!sum)
    return 0;
#pragma nounroll
  for (int i = 0; i < 3; i++) {
    row = i;
    void *map = bpf_map_lookup_elem(&outer, &row);
#pragma nounroll
    for (int j = 0; map && j < 3; j++) {
      column = j;
      __u32 *value = bpf_map_lookup_elem(map, &column);
      if (value)
        *sum += *value;
    }
  }
  return *sum;
}
