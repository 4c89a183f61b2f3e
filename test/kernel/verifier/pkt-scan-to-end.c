// Sums packet bytes until the end of the packet or a limit.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2016
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 2016
// RUN: %bpf-cc %s -mllvm -bpf-verify=off -mllvm -bpf-disable-repair=packets \
// RUN:   | kernel-run --rejected packet

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *p = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u32 sum = 0;
  for (int i = 0; i < 100 && p < end; i++) {
    sum += *p++;
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
