// Two loops whose counter lives on the stack. Before 6.7, the kernel takes the
// first for endless once its range only shrinks. In the second, the store that
// repeats a spill would fall into the start of the loop.
//
// RUN: %bpf-cc -Werror %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define now bpf_ktime_get_ns

volatile __u64 sums[4];
__u64 first;
__u8 bytes[256];

SEC("xdp") int range(void *ctx) {
  __u64 a = sums[0], b = sums[1], c = sums[2], d = sums[3];
  for (__u64 i = first & 3; i < 64; i++)
    a += now(), b += now(), c += now(), d += now();
  return a + b + c + d;
}

SEC("xdp") int stored_again(void *ctx) {
  __u64 a = sums[0], b = sums[1], c = sums[2], d = sums[3];
#pragma nounroll
  for (__u64 i = 0; i < 6; i += 1 + (now() & 1)) {
    a += now(), b += now(), c += now(), d += now();
    if (now() > d)
      b = now();
    if (now() & 1)
      d += bytes[i];
    if (now() > b)
      d = now();
    bytes[i] = c;
  }
  return a + b + c + d;
}

char LICENSE[] SEC("license") = "GPL";
