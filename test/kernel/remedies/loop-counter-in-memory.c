// Counts to 100 with a counter that lives in a map value, and calls a helper in each round.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 2016
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct job {
  __u32 step, sum;
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct job);
} jobs SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0;
  struct job *j = bpf_map_lookup_elem(&jobs, &zero);
  if (!j)
    return 0;
  for (j->step = 0; j->step < 100; j->step++) {
    __u8 byte = 0;
    bpf_xdp_load_bytes(ctx, j->step, &byte, 1);
    j->sum += byte;
  }
  return j->sum;
}

char LICENSE[] SEC("license") = "GPL";
