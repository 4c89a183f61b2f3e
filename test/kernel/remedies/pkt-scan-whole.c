// Runs an automaton over the whole packet, with no constant bound.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 22
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 next[4][256] = {[0][20] = 1, [1][21] = 2, [2][22] = 3};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  unsigned state = 0;
  for (__u8 *p = data; p < end; p++) {
    state = next[state][*p];
    if (state >= 3)
      return p - data;
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
