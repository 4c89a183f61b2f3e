// A callback leaves an unused parameter unnamed, as C23 allows.
// RUN: %bpf-cc -mcpu=v3 -std=gnu23 %s | kernel-run --from 5.17 --returns 12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static long count(__u32, __u32 *total) {
  *total += 3;
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 total = 0;
  bpf_loop(4, count, &total, 0);
  return total;
}

char LICENSE[] SEC("license") = "GPL";
