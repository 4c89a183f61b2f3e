// Linux 5.10 lets no global function take a pointer. It is not worth many
// copies of one, unless the user names that kernel.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --from 6.1 --returns 0 %t.o
// RUN: llvm-objdump -dr --disassemble-symbols=find %t.o | FileCheck %s
// RUN: %bpf-cc -mllvm -bpf-min-kernel=5.10 %s | kernel-run --returns 0

// But it is worth one copy of a small one, and then other functions stay.
// RUN: kernel-run --kernel 5.10 --program hash_thrice %t.o

// CHECK: R_BPF_64_32 is_prefix

#include <linux/bpf.h>
#include <stdbool.h>
#include <bpf/bpf_helpers.h>

struct name {
  __u8 length, bytes[31];
} names[16], wanted;

__noinline int is_prefix(struct name *prefix, struct name *whole) {
  if (!prefix || !whole)
    return 0;
  for (int i = 0; i < 31 && i < prefix->length; i++)
    if (prefix->bytes[i] != whole->bytes[i])
      return 0;
  return 1;
}

SEC("tc") int find(void *ctx) {
  for (int i = 0; i < 16; i++)
    if (is_prefix(&names[i], &wanted))
      return i;
  return -1;
}

__noinline int get_length(struct name *name) { return name ? name->length : 0; }

static __noinline int hash(int sum) {
  for (int i = 0; i < 6; i++)
    sum = sum * 7 + bpf_get_prandom_u32() % 13;
  return sum;
}

int result;

SEC("tc") int hash_thrice(struct __sk_buff *skb) {
  result = hash(1) + hash(skb->len) + hash(skb->mark) + get_length(&wanted);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
