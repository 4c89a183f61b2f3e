// Finds a byte after a variable-length header and reads the byte that follows
// it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 51
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 51

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u8 *p = data + 14 + (data[5] & 15) * 4;
  int i;
  for (i = 0; i < 100; i++) {
    if (p + i + 2 > end)
      return 1;
    if (p[i] == 50)
      return p[i + 1];
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
