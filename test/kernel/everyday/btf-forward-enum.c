// A global points to an enum that is only declared.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

enum later;
struct {
  enum later *p;
  __u32 v;
} ref = {0, 12};

SEC("xdp")
int prog(struct xdp_md *ctx) { return ref.v; }

char LICENSE[] SEC("license") = "GPL";
