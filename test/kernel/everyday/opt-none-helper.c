// An ordinary map lookup, built without optimisation.
// RUN: %bpf-cc -O0 -g -mcpu=v3 %s | kernel-run --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u64);
} counters SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 key = 0;
  __u64 *v = bpf_map_lookup_elem(&counters, &key);
  if (!v)
    return 1;
  *v += 5;
  return *v;
}

char LICENSE[] SEC("license") = "GPL";
