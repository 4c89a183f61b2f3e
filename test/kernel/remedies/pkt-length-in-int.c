// Checks the length of the payload, held in an int.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 23
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 *text = data + 20;
  int len = end - text;
  if (len < 16)
    return 0;
  return text[3];
}

char LICENSE[] SEC("license") = "GPL";
