// The address of a map that is not created must be taken only behind its guard.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --uncreated optional_ --returns 7
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --uncreated optional_ --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} optional_counts SEC(".maps"), counts SEC(".maps");

const volatile _Bool enabled = 0, disabled = 1;
__u32 rounds = 3;

static __always_inline void count(__u32 key) {
  if (enabled)
    bpf_map_update_elem(&optional_counts, &key, &key, 0);
}

static __always_inline int read_back(void *map) {
  __u32 key = 0;
  __u32 *value = bpf_map_lookup_elem(map, &key);
  return value ? *value + 7 : 0;
}

SEC("tc") int several_uses(struct __sk_buff *skb) {
  count(1);
  if (skb->mark == 7)
    count(2);
  count(3);
  return 7;
}

SEC("tc") int in_a_loop(void *ctx) {
#pragma clang loop unroll(disable)
  for (__u32 i = 0; i < (rounds & 3); i++)
    count(i);
  return 7;
}

SEC("tc") int first_choice(void *ctx) {
  return read_back(enabled ? &optional_counts : &counts);
}

SEC("tc") int second_choice(void *ctx) {
  return read_back(disabled ? &counts : &optional_counts);
}

SEC("tc") int replaced_default(void *ctx) {
  void *map = &optional_counts;
  if (disabled) {
    bpf_get_prandom_u32();
    map = &counts;
  }
  return read_back(map);
}

char LICENSE[] SEC("license") = "GPL";
