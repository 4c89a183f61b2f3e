// Validates an id with a small inline predicate and then uses it as an index.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 77
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 77

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 id = 12;
__u8 quota[24] = {[12] = 77};

static inline int valid_id(__u32 v) { return v >= 5 && v <= 20; }

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 v = id;
  if (!valid_id(v))
    return 1;
  return quota[v];
}

char LICENSE[] SEC("license") = "GPL";
