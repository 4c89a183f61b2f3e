// The loops take too many steps, and the frame has no room for a callback's.
//
// RUN: %bpf-cc -DLAST=0 %s | kernel-run --from 6.9 --returns 64
// RUN: %bpf-cc -DLAST=1 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: the kernel will reject 'repeats'
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

unsigned length = 3;

SEC("xdp") int repeats(struct xdp_md *ctx) {
  __u8 text[480] = {};
  unsigned size = length & 255, found = 0;
  if (bpf_xdp_load_bytes(ctx, 0, text, 64) ||
      bpf_xdp_load_bytes(ctx, 0, text + 400, 64))
    return 0;
  for (unsigned at = 0; at + size <= sizeof text + LAST; at++) {
    unsigned i = 0;
    while (i < size && (text[at + i] & 1) == (text[i] & 1))
      i++;
    found += i == size;
  }
  return found;
}

char LICENSE[] SEC("license") = "GPL";
