// A kfunc takes its sixth and later arguments through r11. Only the module of
// the kernel's selftests has such kfuncs, so running them needs `-D tree`.
//
// RUN: %bpf-cc %s -o %t.o 2>&1 | count 0
// RUN: llvm-objdump -dr %t.o | FileCheck %s
// RUN: bpf-verify %t.o | FileCheck %s --check-prefix=NEW
// RUN: not bpf-verify --kernel 6.12 %t.o | FileCheck %s --check-prefix=OLD
// RUN: %if kernel-tree %{ %python %S/Inputs/run-with-test-module.py %t.o \
// RUN:   | FileCheck %s --check-prefix=RESULT %}
// RUN: %if kernel-tree %{ %bpf-cc -O0 %s > %t.o && \
// RUN:   %python %S/Inputs/run-with-test-module.py %t.o \
// RUN:   | FileCheck %s --check-prefix=RESULT %}

// NEW: twice: unknown: arguments on the stack are not modelled
// OLD: twice: rejected: arguments on the stack need a newer kernel

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Both add up what they are given.
__u64 bpf_kfunc_call_stack_arg(__u64, __u64, __u64, __u64, __u64, __u64, __u64,
                               __u64, __u64, __u64) __ksym;
__u64 bpf_kfunc_call_stack_arg_mem(__u64, __u64, __u64, __u64, __u64, void *,
                                   int) __ksym;

volatile __u64 one = 1;

// The kernel forgets the slots at a call, so equal values are stored again.
// CHECK-LABEL: <twice>:
// CHECK-COUNT-5: *(u64 *)(r11 - 0x{{.*}}) =
// CHECK: bpf_kfunc_call_stack_arg
// CHECK-COUNT-5: *(u64 *)(r11 - 0x{{.*}}) =
// CHECK: bpf_kfunc_call_stack_arg
// RESULT: twice accepted 109
SEC("tc") int twice(struct __sk_buff *skb) {
  __u64 x = one;
  __u64 sum = bpf_kfunc_call_stack_arg(x, 2, 3, 4, 5, x + 5, 7, 8, 9, 10);
  return bpf_kfunc_call_stack_arg(sum, 2, 3, 4, 5, x + 5, 7, 8, 9, 10);
}

// CHECK-LABEL: <memory>:
// CHECK: *(u64 *)(r11 - 0x8) = r
// CHECK: *(u64 *)(r11 - 0x10) =
// RESULT: memory accepted 76
SEC("tc") int memory(struct __sk_buff *skb) {
  __u8 bytes[8] = {10, 20, 30, one, 100};
  if (one == 2)
    return bpf_kfunc_call_stack_arg_mem(1, 2, 3, 4, 5, bytes + 1, 7);
  return bpf_kfunc_call_stack_arg_mem(1, 2, 3, 4, 5, bytes, 4);
}

char LICENSE[] SEC("license") = "GPL";
