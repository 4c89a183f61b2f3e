// RUN: clang --target=bpf -O2 -g -S -o - -DSIZE=496 %s | FileCheck %s
// RUN: not clang --target=bpf -O2 -g -c -o %t.o -DSIZE=600 %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OVER --implicit-check-not=error:
// RUN: not ls %t.o
// RUN: clang --target=bpf -O2 -c -o %t.big.o -DSIZE=600 %s -mllvm -bpf-stack-size=1024 \
// RUN:   -fstack-usage -Wframe-larger-than=100 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: FileCheck %s --check-prefix=USAGE < %t.big.su

void use(void *, void *);

// The first variable is nearest the frame pointer, and all 512 bytes serve.
// CHECK-DAG: r1 += -16
// CHECK-DAG: r2 += -512
// WARN: stack frame size (616) exceeds limit (100)
// USAGE: whole 616 static
void whole(void) {
  long first[2];
  // OVER: frame.c:[[#@LINE+1]]:{{[0-9]+}}: error: {{.*}}616 bytes{{.*}}limit of 512 ('buffer': 600 bytes, 'first': 16 bytes, spilled registers: 0 bytes)
  char buffer[SIZE];
  use(first, buffer);
}
