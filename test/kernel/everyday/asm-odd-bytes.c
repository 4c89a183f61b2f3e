// Inline assembly emits three bytes into a function that is followed by
// another.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: asm-odd-bytes.c:[[#]]:[[#]]: error: {{.*(multiple|align|size)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__noinline int helper(int x) {
  asm volatile(".byte 1, 2, 3");
  return x;
}

__noinline int second(int x) { return x + 1; }

char LICENSE[] SEC("license") = "GPL";
