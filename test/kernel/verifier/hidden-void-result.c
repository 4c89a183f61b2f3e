// libbpf takes a hidden function for a static one, though another file calls
// it. So it must not leave a pointer to its caller's stack in r0.
//
// RUN: %bpf-cc -DCALLEE %s > %t.callee.o
// RUN: %bpf-cc %s > %t.caller.o
// RUN: bpf-link %t.caller.o %t.callee.o -o %t.o
// RUN: kernel-run --returns 7 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__hidden void set(char *byte);

#ifdef CALLEE
__hidden void set(char *byte) {
  register char *last asm("r0") = byte;
  asm volatile("*(u8 *)(%0 + 0) = %1" : : "r"(last), "r"(7L) : "memory");
}
#else
SEC("tc") int prog(void *ctx) {
  char byte = 0;
  set(&byte);
  return byte;
}
#endif
