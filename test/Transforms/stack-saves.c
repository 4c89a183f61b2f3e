// An array whose length folds to a constant is an ordinary frame object.
// RUN: clang --target=bpf -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@llvm.stack'
// RUN: clang --target=bpf -O2 -S %s -o - | FileCheck %s --check-prefix=CODE

void fill(char *);

// CHECK: alloca [8 x i8]
// CODE: r1 += -8
// CODE: call fill
void constant_length(void) {
  int length = 8;
  char buffer[length];
  fill(buffer);
}
