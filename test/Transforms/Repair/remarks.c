// A repair is a remark at its line. A check that the verifier sees needs none.
//
// RUN: clang --target=bpf -O2 -g -c %s -o /dev/null -Rpass=bpf-verifier \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=remark:

unsigned table[10], input;

unsigned checked(unsigned long i) { return i < 10 ? table[i] : 0; }

unsigned masked(unsigned i) { return table[i & 7]; }

unsigned counted(void) {
  unsigned sum = 0;
#pragma nounroll
  for (int i = 0; i < 10; i++)
    sum += table[i];
  return sum;
}

static __attribute__((noinline)) unsigned read(unsigned long i) {
  return table[i];
}
unsigned checked_by_caller(unsigned long i) { return i < 10 ? read(i) : 0; }

// CHECK: .c:[[@LINE+1]]:{{.*}} remark: showed the verifier that the offset is between 0 and 36
unsigned divided(void) { return table[input % 10]; }
