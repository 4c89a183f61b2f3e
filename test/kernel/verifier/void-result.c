// A function that returns nothing must not leave a pointer to the stack in r0.
//
// RUN: %bpf-cc %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline void set(char *byte) {
  register char *last asm("r0") = byte;
  asm volatile("*(u8 *)(%0 + 0) = %1" : : "r"(last), "r"(7L) : "memory");
}

SEC("tc") int prog(void *ctx) {
  char byte = 0;
  set(&byte);
  return byte;
}

char LICENSE[] SEC("license") = "GPL";
