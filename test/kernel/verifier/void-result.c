// A function that returns nothing must not leave a pointer to the stack in r0.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline void set(char *byte) {
  register char *last asm("r0") = byte;
  asm volatile("*(u8 *)(%0 + 0) = %1" : : "r"(last), "r"(7L) : "memory");
}

static __noinline void clear(char *byte) {
  register char *last asm("r0") = byte;
  asm volatile("" : "+r"(last));
  *last = 0;
}

SEC("tc") int prog(void *ctx) {
  char byte = 1;
  clear(&byte);
  set(&byte);
  return byte;
}

char LICENSE[] SEC("license") = "GPL";
