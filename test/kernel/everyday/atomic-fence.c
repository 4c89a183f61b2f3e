// Orders two stores with a full barrier.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.12 --returns 6

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 payload, flag;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  payload = 5;
  __sync_synchronize();
  flag = 1;
  return payload + flag;
}

char LICENSE[] SEC("license") = "GPL";
