// Uses a configured value when one is set and a context field otherwise.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 65
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 65

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 forced_len = 0, use_forced = 0;

SEC("tc")
int prog(struct __sk_buff *ctx) {
  return (use_forced ? forced_len : ctx->len) + 1;
}

char LICENSE[] SEC("license") = "GPL";
