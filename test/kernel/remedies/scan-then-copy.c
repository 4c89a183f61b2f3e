// Searches 400 bytes of a packet for a marker, then copies up to 200 bytes of the value after it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 43
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *p = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 value[200] = {};
  int i, n;
  for (i = 0; i < 400; i++, p++) {
    if (p + 4 > end)
      return 1;
    if (p[0] == 20 && p[1] == 21 && p[2] == 22 && p[3] == 23)
      break;
  }
  if (i == 400)
    return 2;
  p += 4;
  for (n = 0; n < sizeof(value); n++) {
    if (p + n + 1 > end)
      return 3;
    if (p[n] == 40)
      break;
    value[n] = p[n];
  }
  bpf_xdp_store_bytes(ctx, 0, value, 32);
  return n + value[3];
}

char LICENSE[] SEC("license") = "GPL";
