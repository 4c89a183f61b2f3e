// Skips a field with a 16-bit length, and checks the pointer after it.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 3
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data;
  if (p + 2 > end)
    return 0;
  p += 2 + (p[0] << 8 | p[1]);
  if (p + 1 > end)
    return 0;
  return p[0];
}

char LICENSE[] SEC("license") = "GPL";
