// Where a loop with inner loops looks up an inner map, dead variables are
// cleared for each round, so that the newest verifier can prune. One that lives
// from round to round is left alone, even if it shares its slot.

// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 100
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 100
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

// CHECK:      Loop Header: Depth=1
// CHECK-NEXT: Child Loop
// CHECK-NEXT: *(u64 *)(r10 - {{[0-9]+}}) = 0

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct inner {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, __u64);
  __type(value, __u32);
} numbers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
  __uint(max_entries, 1);
  __type(key, __u32);
  __array(values, struct inner);
} outer SEC(".maps") = {.values = {&numbers}};

SEC("xdp") int prog(struct xdp_md *context) {
  void *map;
  {
    __u32 first = 0;
    volatile __u32 sharer = 0;
    map = bpf_map_lookup_elem(&outer, &first);
    sharer = 1;
  }
  if (!map)
    return 0;
  volatile __u32 total = 0;
#pragma nounroll
  for (int round = 0; round < 5; ++round) {
#pragma nounroll
    for (int i = 0; i < 20; ++i) {
      __u64 key = round + i;
      total += !bpf_map_lookup_elem(map, &key);
    }
  }
  return total;
}
