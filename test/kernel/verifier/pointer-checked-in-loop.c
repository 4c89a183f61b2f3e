// The array may be null until the first round has checked it, so a pointer that
// moves along it must not move before that.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 16

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32[17]);
} counts SEC(".maps");

volatile __u32 key, rounds;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 index = key, *slots = bpf_map_lookup_elem(&counts, &index);
#pragma nounroll
  for (int i = 0; i < 16; i++) {
    rounds++;
    if (!slots)
      return 0;
    slots[i + 1] = rounds;
  }
  return slots[16];
}

char LICENSE[] SEC("license") = "GPL";
