// Walks TCP-like options with a count of the bytes left, checked once against the end.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 4
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 12 > end)
    return 0;
  __u8 *p = data + 1;
  int left = (data[10] & 15) * 4, n = 0;
  if (left > 40 || p + left > end)
    return 0;
  while (left > 0) {
    int size = p[0] == 1 ? 1 : left < 2 ? 0 : p[1];
    if (size < 1 || size > left)
      break;
    p += size, left -= size, n++;
  }
  return n;
}

char LICENSE[] SEC("license") = "GPL";
