// The verifier must meet a scan's next round before its exit.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --from 6.1 --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp") int after_line(struct xdp_md *ctx) {
  __u8 *at = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  for (__u32 length = 0; at < end && length < 40; at++, length++)
    if (at + 2 > end || (at[0] == '\r' && at[1] == '\n'))
      break;
  at += 2;
  return at + 1 > end ? 1 : *at;
}
