// The optimizer splits one variable and shrinks another to a flag. The kernel
// refuses a variable that is smaller than its type.
// RUN: %bpf-cc %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 8

// CHECK-DAG: var flag: unsigned char static
// CHECK-DAG: var split.0: unsigned int static
// CHECK-DAG: var split.1: unsigned long static

static int flag;
static struct {
  int a;
  long b;
} split = {1, 2};

__attribute__((section("xdp"))) int prog(void *ctx) {
  int old = flag;
  flag = 7;
  return old + ++split.a + (split.b *= 3);
}
