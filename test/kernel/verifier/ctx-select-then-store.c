// The address of a context field serves a choice between fields, and then a
// store. Taking the choice apart must leave the store its offset.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 69
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 69

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u32 *slot = &ctx->cb[0];
  __u32 v = *(ctx->mark == 512 ? slot : &ctx->len);
  *slot = 5;
  asm volatile("" ::: "memory");
  return v + ctx->cb[0];
}

char LICENSE[] SEC("license") = "GPL";
