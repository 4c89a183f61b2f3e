// `result < 0 ? ERROR : 0` stays a choice of two numbers. Made from the sign by
// a shift and a mask, it would lead older verifiers down the default case.
//
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 12
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 12
// RUN: %bpf-cc -mcpu=v3 -Oz %s | kernel-run --returns 12
// RUN: %bpf-cc -mcpu=v3 %s | llvm-objdump -d - | FileCheck %s

// CHECK-NOT: s>>=

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

enum { INVALID = -153 };

__noinline static int load(struct __sk_buff *skb, int offset) {
  char byte;
  int (*load_bytes)(void *, int, void *, int) = (void *)BPF_FUNC_skb_load_bytes;
  return load_bytes(skb, offset, &byte, 1) < 0 ? INVALID : 0;
}

__noinline static int classify(volatile int *nothing, int code) {
  return code == 0 ? 1 : code == INVALID ? 2 : *nothing;
}

SEC("tc") int codes(struct __sk_buff *skb) {
  int *volatile nothing = 0;
  return classify(nothing, load(skb, 0)) * 10 +
         classify(nothing, load(skb, 5000));
}
