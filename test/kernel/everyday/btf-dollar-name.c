// A struct member has a dollar sign in its name.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 8

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __u32 rx$bytes;
} totals = {8};

SEC("xdp")
int prog(struct xdp_md *ctx) { return totals.rx$bytes; }

char LICENSE[] SEC("license") = "GPL";
