// A global struct has a complex member that the program never touches.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 14

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct sample {
  __u32 id;
  _Complex float iq;
} last = {14};

SEC("xdp")
int prog(struct xdp_md *ctx) { return last.id; }

char LICENSE[] SEC("license") = "GPL";
