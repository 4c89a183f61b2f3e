// A remainder indexes a large object, and the optimizer deletes its check.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

enum { Slots = 100003 };

struct ring {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __uint(key_size, 4);
  __uint(value_size, Slots * 4);
} ring SEC(".maps"), spare SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
  __uint(max_entries, 1);
  __uint(key_size, 4);
  __array(values, struct ring);
} rings SEC(".maps") = {.values = {&ring}};

__u32 hash = 3 * Slots - 1;

static __always_inline int use_slot(void *map) {
  __u32 key = 0, slot = hash % Slots;
  volatile __u32 *owners = map ? bpf_map_lookup_elem(map, &key) : 0;
  if (!owners || slot >= Slots)
    return 1;
  owners[Slots - 1] = 7;
  return owners[slot];
}

SEC("tc") int inner_map(void *ctx) {
  __u32 key = 0;
  return use_slot(bpf_map_lookup_elem(&rings, &key));
}

SEC("tc") int unknown_size(void *ctx) {
  void *map = &spare;
  asm("" : "+r"(map));
  return use_slot(map);
}

char LICENSE[] SEC("license") = "GPL";
