// Binary search of a table with a checked count.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 4
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 keys[256] = {1, 3, 5, 7, 9, 11}, count = 6, wanted = 9;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 lo = 0, hi = count;
  if (hi > 256)
    return 0;
  while (lo < hi) {
    __u32 mid = lo + (hi - lo) / 2;
    if (keys[mid] == wanted)
      return mid;
    if (keys[mid] < wanted)
      lo = mid + 1;
    else
      hi = mid;
  }
  return 1000;
}

char LICENSE[] SEC("license") = "GPL";
