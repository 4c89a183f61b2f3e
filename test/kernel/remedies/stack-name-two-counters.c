// Copies a DNS name to the stack with a byte loop that has two counters (too many steps on 6.1).
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 60
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  char name[128] = {};
  unsigned n = 0, left = 0;
  __u8 *p = data + 3;
  while (p < end && n < sizeof name - 1) {
    __u8 c = *p++;
    if (left == 0) {
      if (c == 0 || c > 63)
        break;
      left = c;
      if (n)
        name[n++] = '.';
    } else {
      name[n++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
      left--;
    }
  }
  return bpf_csum_diff(0, 0, (__be32 *)name, sizeof name, 0) ? n : 0;
}

char LICENSE[] SEC("license") = "GPL";
