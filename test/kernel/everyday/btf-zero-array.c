// Declares a zero-length array global as a marker between two counters.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 3

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 first = 1;
char marker[0] SEC(".data");
__u32 second = 2;

SEC("xdp")
int prog(struct xdp_md *ctx) { return first + second; }

char LICENSE[] SEC("license") = "GPL";
