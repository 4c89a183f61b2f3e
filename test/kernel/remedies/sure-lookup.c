// A lookup in an array cannot fail if its key is below the number of entries.
//
// RUN: %bpf-cc -DKEY=0 %s | kernel-run --returns 7
// RUN: %bpf-cc -DKEY=4 %s | kernel-run --rejected or_null
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} counts SEC(".maps");

SEC("xdp") int prog(struct xdp_md *ctx) {
  __u32 key = KEY, *count = bpf_map_lookup_elem(&counts, &key);
  return *count += 7;
}

// The key shares its slot with another, so no verifier sees its value.
SEC("xdp") int beside_another(struct xdp_md *ctx) {
  __u32 other = 0, key = KEY, *count = bpf_map_lookup_elem(&counts, &key);
  bpf_map_delete_elem(&counts, &other);
  return *count ? *count : 7;
}
