// What a function returns from assembly is not in its IR. The verifier follows
// it, and needs help only with the remainder beside it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 13
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 13

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 table[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
__u32 mode = 1, seed = 9;

static __attribute__((naked, noinline)) __u64 naked(void) {
  asm volatile("r0 = 13; exit");
}

static __noinline __u64 leaves_early(void) {
  asm volatile("if %0 == 0 goto +2; r0 = 13; exit" : : "r"((__u64)mode) : "r0");
  volatile __u64 remainder = seed & 1;
  return remainder;
}

SEC("tc") int chosen(void *ctx) { return table[mode ? naked() : seed % 3]; }

SEC("tc") int added(void *ctx) { return table[naked() + seed % 3]; }

SEC("tc") int not_naked(void *ctx) {
  return table[mode ? leaves_early() : seed % 3];
}

SEC("tc") int inline_result(void *ctx) {
  __u64 thirteen;
  asm("%0 = 13" : "=r"(thirteen));
  return table[mode ? thirteen : seed % 3];
}

char LICENSE[] SEC("license") = "GPL";
