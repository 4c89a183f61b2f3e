// In a large frame, the variables that are used most lie within the 128 bytes
// that x86-64 reaches with a short displacement.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

void use(void *);

// CHECK: += -208
// CHECK: += -8
void run(void) {
  long buffer[25], counter;
  use(buffer);
  use(&counter);
}
