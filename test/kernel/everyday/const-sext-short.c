// Widens a negative member of a weak constant struct.
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 500

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__weak const struct {
  short lo, hi;
} window = {-200, 300};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  long span = (long)window.hi - window.lo;
  return span;
}

char LICENSE[] SEC("license") = "GPL";
