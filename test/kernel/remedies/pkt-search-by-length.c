// Searches the payload for two bytes, up to its length, which is end - text.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 10
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 *text = data + 20;
  long len = end - text;
  if (len > 128)
    len = 128;
  for (int i = 0; i + 2 <= len; i++)
    if (text[i] == 30 && text[i + 1] == 31)
      return i;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
