// Counts the used slots in a table of 8192.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 table[8192] = {[5] = 1, [4000] = 2};
__u64 expired;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  int living = 0;
  for (int i = 0; i < 8192; i++) {
    if (table[i] == 1)
      table[i] = 0, expired++;
    else if (table[i])
      living++;
  }
  return living;
}

char LICENSE[] SEC("license") = "GPL";
