// A null that the helper allows is no reason to stop.
//
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-runtime-checks %s \
// RUN:   | kernel-run --from 6.1 --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 position = 3, table[16] = {1, 2, 3, 4};
__u32 had_value;

SEC("xdp") int checksum(void *ctx) {
  __u32 old = 7, new = 9;
  int has = had_value;
  long sum = bpf_csum_diff(has ? &old : 0, has ? 4 : 0, &new, 4, 0);
  return (sum >= 0) + table[position];
}

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __be32[8]);
} saved SEC(".maps");

__be32 words[8];

SEC("xdp") int missing_value(void *ctx) {
  __u32 key = 0;
  __be32 *old = had_value ? &words[4] : bpf_map_lookup_elem(&saved, &key);
  long sum = bpf_csum_diff(old, had_value & 4, words, 16, 0);
  return (sum >= 0) + table[position];
}
