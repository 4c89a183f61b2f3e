// Shifts a history array down by a plain loop over a checked count.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 277

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 history[16] = {1, 2, 3, 4, 5, 6, 7, 8};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 n = data[6];
  if (n > 15)
    return 1;
  for (__u32 i = 0; i < n; i++)
    history[i] = history[i + 1];
  return history[0] * 100 + history[5] * 10 + history[6];
}

char LICENSE[] SEC("license") = "GPL";
