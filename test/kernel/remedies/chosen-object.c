// Only the size of the chosen string bounds the scan, so a callback must know it.
//
// RUN: %bpf-cc %s | kernel-run --from 6.12 --returns 7
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Byte i of the packet is i.
SEC("xdp") int either_string(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  char text[40] = {};
  if (bpf_xdp_load_bytes(ctx, 1, text, sizeof text - 1))
    return 0;
  const char *word = text[2] == 3 ? text : "abc";
  int found = 0;
  for (__u8 *p = data; p < end; p++)
    for (const char *c = word; *c; c++)
      found += *c == *p && *p < 8;
  return found;
}

char LICENSE[] SEC("license") = "GPL";
