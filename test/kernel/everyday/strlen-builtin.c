// Measures a terminated string in a global buffer with the strlen builtin.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char comm[16] = "kworker";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  comm[15] = 0;
  return __builtin_strlen(comm);
}

char LICENSE[] SEC("license") = "GPL";
