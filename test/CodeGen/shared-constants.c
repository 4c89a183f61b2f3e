// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s
// RUN: clang --target=bpf -O2 -c -o %t.o %s -mllvm -bpf-disable-shared-bases
// RUN: llvm-objdump -r %t.o | FileCheck %s --check-prefix=APART

long first, second;
__attribute__((weak)) long replaceable;
long initialised = 1;
void use(void *);

// Only variables that stay at a fixed distance share an address.
// CHECK-LABEL: neighbours:
// CHECK: [[BASE:r[0-9]]] = first ll
// CHECK-NOT: second ll
// CHECK: ([[BASE]] + second-first)
// CHECK: = replaceable ll
// CHECK: = initialised ll
// APART: R_BPF_64_64 second
void neighbours(long v) { initialised = replaceable = second = first = v; }

// CHECK-LABEL: across_calls:
// CHECK: r[[#SAVED:]] += -8
// CHECK-NOT: += -8
// CHECK: exit
void across_calls(void) {
  long local;
  use(&local);
  use(&local);
  use(&local);
  use(&local);
}

// With r6-r9 taken, building the address again is cheaper than a spill.
// CHECK-LABEL: under_pressure:
// CHECK-NOT: r10 -
// CHECK: exit
long under_pressure(long a, long b, long c, long d) {
  use(&first);
  use(&first);
  use(&first);
  return a * b / c * d;
}
