// Counts the entries of a map in a bpf_for_each_map_elem callback, and compares the count with a number.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 5);
  __type(key, __u32);
  __type(value, __u64);
} table SEC(".maps");

static long count(void *map, __u32 *key, __u64 *value, __u64 *n) {
  ++*n;
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 n = 0;
  bpf_for_each_map_elem(&table, count, &n, 0);
  if (n > 2) // an array always has all of its 5 entries
    return bpf_ktime_get_ns() ? 1 : 3;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
