// Shared functions, rolled loops and loops that copy give the same result as
// code that has none of them.
//
// RUN: %bpf-cc %s -o %t.fast.o
// RUN: %bpf-cc -Oz -mllvm -bpf-min-kernel=6.0 %s -o %t.small.o
// RUN: kernel-run %t.fast.o --returns 15589
// RUN: kernel-run %t.small.o --from 6.1 --returns 15589
// RUN: llvm-objdump -d %t.small.o | FileCheck %s

// CHECK: <digest>:
// CHECK: <sums>:
// CHECK-NOT: {{^ *[0-9][0-9][0-9]:}}

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct record {
  __u32 words[33];
} saved;

static __always_inline __u32 digest(struct __sk_buff *skb, struct record *r) {
  __u32 sum = 0;
  _Pragma("unroll") for (int i = 0; i < 14; i++) {
    __u8 byte = 0;
    bpf_skb_load_bytes(skb, 12 + i % 2, &byte, 1);
    r->words[2 * i] += byte + i;
    sum += r->words[2 * i] * (i + 1);
  }
  return sum;
}

SEC("tc") int sums(struct __sk_buff *skb) {
  struct record own = {.words[32] = 7};
  __u32 first = digest(skb, &own);
  saved = own;
  return first + digest(skb, &saved) + 2 * digest(skb, &own) + saved.words[32];
}
