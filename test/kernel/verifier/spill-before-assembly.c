// An offset is spilled before its check, and assembly adds it to a pointer.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --kernel all --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 number;

#define USE_ALL()                                                              \
  number = a * b + c * d + bpf_get_prandom_u32();                              \
  number ^= a ^ b ^ c ^ d

SEC("xdp") int crowded(struct xdp_md *ctx) {
  __u8 *at = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u64 a = bpf_get_prandom_u32(), b = bpf_get_prandom_u32(),
        c = bpf_get_prandom_u32(), d = bpf_get_prandom_u32();
  __u64 offset = number;
  if (offset > 100)
    return 1;
  USE_ALL();
  asm volatile("%0 += %1" : "+r"(at) : "r"(offset));
  if (at + 8 > end)
    return 1;
  USE_ALL();
  return at[7];
}
