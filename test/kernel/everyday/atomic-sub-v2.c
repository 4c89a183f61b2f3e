// Decrements a 32-bit counter atomically and ignores the old value.
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 refs = 9;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __sync_fetch_and_sub(&refs, 2);
  return refs;
}

char LICENSE[] SEC("license") = "GPL";
