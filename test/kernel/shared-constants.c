// Two calls of a function that is held back for size must not become one, whose
// argument would no longer be a constant.
//
// RUN: %bpf-cc -mcpu=v3 -Oz %s | kernel-run --returns 24

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile int protocol = 6, sink;

static __always_inline int immediate(const int number) {
  int result;
  if (!__builtin_constant_p(number))
    __builtin_trap();
  sink = sink * 3 + 1, sink = sink * 5 + 2, sink = sink * 7 + 3;
  sink = sink * 9 + 4, sink = sink * 11 + 5, sink = sink * 13 + 6;
  asm volatile("%0 = %1" : "=r"(result) : "i"(number));
  return result;
}

SEC("xdp") int dispatch(void *ctx) {
  switch (protocol) {
  case 4:
    return immediate(19);
  case 6:
    return immediate(24);
  default:
    return 0;
  }
}
