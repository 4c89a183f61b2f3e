// Variables of one scope share their place if they are used one after the other.
// One that is read in a later round, or whose address is kept, does not.
//
// RUN: %bpf-cc %s -o %t.o
// RUN: kernel-run %t.o --returns 91
// RUN: llvm-objdump -d --disassemble-symbols=in_turn %t.o \
// RUN:   | FileCheck %s --implicit-check-not='r10 - 0x{{[12].}}'

// CHECK: r10 - 0x8

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";

#define READ(variable, offset) bpf_skb_load_bytes(skb, offset, &variable, 8)

__noinline int in_turn(struct __sk_buff *skb) {
  __u64 a, b, c;
  READ(a, 1);
  int sum = a & 0xff;
  READ(b, 2);
  if (sum)
    sum += b & 0xff;
  READ(c, 3);
  return sum + (c & 0xff);
}

__noinline int over_rounds(struct __sk_buff *skb) {
  __u64 previous, other;
  int sum = 0;
  _Pragma("nounroll") for (int i = 0; i < 4; i++) {
    if (i)
      sum += previous & 0xff;
    READ(previous, 10 + i);
    READ(other, 0);
    sum += other & 0xff;
  }
  return sum;
}

__noinline int kept_address(struct __sk_buff *skb) {
  __u64 first, second, *volatile kept = &first;
  READ(first, 50);
  READ(second, 2);
  return (second & 0xff) + (*kept & 0xff);
}

SEC("tc") int all(struct __sk_buff *skb) {
  return in_turn(skb) + over_rounds(skb) + kept_address(skb);
}
