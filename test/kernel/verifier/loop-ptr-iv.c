// Scans a table from a variable start, testing the index against the table size
// on every round.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 11
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 11

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 start = 5;
__u32 owner[40] = {[11] = 7};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 i;
  for (i = start; i < 40; i++) {
    if (owner[i] == 7)
      break;
  }
  return i;
}

char LICENSE[] SEC("license") = "GPL";
