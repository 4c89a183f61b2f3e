// Skips a section whose length is a 16-bit field, checks the end, and reads what follows.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 47
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *p = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (p + 14 > end)
    return 0;
  __u16 skip = p[0] << 8 | p[9];
  p += 14 + skip;
  if (p + 2 > end)
    return 1;
  return p[0] + p[1];
}

char LICENSE[] SEC("license") = "GPL";
