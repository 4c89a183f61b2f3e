// A second switch loses the cases that the first has sent elsewhere, and keeps
// those that can still come, in this round of a loop or by another way.
//
// RUN: difftest compare %s --cpu v2,v3 --opt O2
// RUN: clang --target=bpf -O2 -S -o - %s \
// RUN:   | FileCheck %s --implicit-check-not=7777

// CHECK: dispatch:
// CHECK-DAG: 5555
// CHECK-DAG: 6666

volatile int out, skips;

static inline __attribute__((always_inline)) int read_value(int type) {
  switch (type) {
  case 3:
  case 17:
    out = 7777;
    return 1;
  case 5:
    out = 5555;
    return 2;
  case 9:
    out = 6666;
    return 3;
  case 40:
    return out;
  }
  return 4;
}

__attribute__((noinline)) int dispatch(int type) {
  switch (type) {
  case 3:
  case 17:
    return 50;
  case 5:
    if (!skips)
      return 60;
    break;
  case 30:
    out = 1;
    break;
  }
  for (int round = 0; round < skips + 1; round++)
    out += round;
  return read_value(type);
}

long test(void) {
  unsigned long sum = 0;
  for (skips = 0; skips < 2; skips++)
    for (int type = 0; type < 42; type++)
      sum = sum * 31 + dispatch(type) + out;
  return sum;
}
