// Picks a backend by hash modulo a count and checks the result against the
// table size.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 99
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 99

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 backends[10] = {11, 22, 33, 44, 55, 66, 77, 88, 99, 110};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 32 > end)
    return 0;
  __u32 i = *(__u32 *)(data + 28) % 10;
  if (i >= 10)
    return 1;
  return backends[i];
}

char LICENSE[] SEC("license") = "GPL";
