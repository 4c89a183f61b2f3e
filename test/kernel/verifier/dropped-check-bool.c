// Indexes a pair of counters with a stored _Bool, masked to one bit.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 8
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 8

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct config {
  _Bool egress;
  __u32 count[2];
} cfg = {1, {5, 8}};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 dir = cfg.egress;
  return cfg.count[dir & 1];
}

char LICENSE[] SEC("license") = "GPL";
