// A check against a constant that is no immediate must still be made on the
// value itself, not on a shifted copy.
//
// RUN: %bpf-cc -mcpu=v1 %s -mllvm -bpf-verify=off -mllvm -bpf-disable-repair=bounds \
// RUN:   | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 word = 0xf8000000;
__u8 table[64] = {[7] = 7};

SEC("tc") int prog(void *ctx) {
  long index = 255 - (long)(word >> 24);
  if (index > 63)
    return 0;
  bpf_get_prandom_u32();
  return table[index];
}

char LICENSE[] SEC("license") = "GPL";
