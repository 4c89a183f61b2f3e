// Scales a counter by a ratio through a 128-bit intermediate.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1370690778

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 count = 0x123456789abcdefULL, enabled = 1000003, running = 999983;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  return (unsigned __int128)count * enabled / running;
}

char LICENSE[] SEC("license") = "GPL";
