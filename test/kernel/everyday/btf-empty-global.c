// Declares a global of an empty struct type next to an ordinary one.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct nothing {
} marker;
__u32 hits;

SEC("xdp")
int prog(struct xdp_md *ctx) { return ++hits; }

char LICENSE[] SEC("license") = "GPL";
