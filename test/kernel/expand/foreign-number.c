// Two files number their functions differently, though the names are alike. A
// call through the other's pointer stops the program.
//
// RUN: %bpf-cc -DLIBRARY %s > %t.library.o
// RUN: %bpf-cc %s > %t.main.o
// RUN: bpf-link %t.main.o %t.library.o -o %t.o
// RUN: kernel-run --from 6.12 %t.o 2>&1 | FileCheck %s
// CHECK: a call through a pointer to no function

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int install(void);

#ifdef LIBRARY
extern int (*hook)(int);
static int handler(int x) { return x + 50; }
static int (*volatile own)(int) = handler;

int install(void) {
  hook = handler;
  return own(0);
}
#else
static int handler(int x) { return x + 1; }
int (*hook)(int) = handler;

SEC("xdp") int call_hook(void *ctx) {
  install();
  return hook(3);
}
#endif
