// A global struct has a member of the C23 null pointer type.
// RUN: %bpf-cc -mcpu=v3 -std=gnu23 %s | kernel-run --returns 21

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __u32 id;
  typeof(nullptr) none;
} slot = {21};

SEC("xdp")
int prog(struct xdp_md *ctx) { return slot.id; }

char LICENSE[] SEC("license") = "GPL";
