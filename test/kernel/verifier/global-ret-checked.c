// Calls a global function that returns a small number and checks the result
// again before indexing.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 321
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 321

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 per_class[8] = {[5] = 321};

__noinline __u32 classify(__u32 tos) { return (tos >> 2) & 7; }

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 32 > end)
    return 0;
  __u32 c = classify(data[21]);
  if (c >= 8)
    return 1;
  return per_class[c];
}

char LICENSE[] SEC("license") = "GPL";
