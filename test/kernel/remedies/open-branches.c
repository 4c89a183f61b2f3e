// A long loop leaves too many branches open. The option no longer does anything,
// and is still accepted.
//
// RUN: %bpf-cc %s -mllvm -bpf-large-module=0 | kernel-run --from 6.1 --returns 3
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 slots[50000] = {[7] = 1, [49999] = 2}, found;

SEC("xdp") int prog(struct xdp_md *ctx) {
  for (int i = 0; i < 50000; i++)
    if (slots[i])
      found += slots[i] + (bpf_ktime_get_ns() == 0);
  return found;
}
