// A struct member has a non-ASCII letter in its name.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 8

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __u32 delay_µs, größe;
} timing = {8, 9};

SEC("xdp")
int prog(struct xdp_md *ctx) { return timing.delay_µs; }

char LICENSE[] SEC("license") = "GPL";
