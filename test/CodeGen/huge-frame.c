// No displacement reaches the end of this frame. That gets one error.
//
// RUN: not clang --target=bpf -O2 -c -o %t.o %s 2>&1 | FileCheck %s

void use(char *);

// CHECK: error: the stack frame of 'huge' takes 40000 bytes
// CHECK: 1 error generated
int huge(void) {
  char buffer[40000];
  use(buffer);
  return buffer[1];
}
