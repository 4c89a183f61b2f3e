// Copies of an inlined function that end several paths become one, though they
// branch.
//
// RUN: difftest compare %s --cpu v1,v3,v4 --opt O2,Os
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

typedef unsigned long long u64;

volatile u64 sum, small, large;

__attribute__((noinline)) static void add(u64 value) { sum = sum * 31 + value; }

__attribute__((always_inline)) static void count(u64 value, u64 weight) {
  if (sum & 4) {
    small += value * 12345;
  } else {
    add(weight);
    if (sum % 3)
      large ^= value;
  }
}

// CHECK-LABEL: twins:
// CHECK: 12345
// CHECK-NOT: 12345
// CHECK: .size
__attribute__((noinline)) u64 twins(u64 a, u64 b) {
  if (a > b) {
    add(a);
    small = b;
    count(a, 7);
    return small;
  }
  large = a;
  if (b & 1) {
    count(b, 9);
    return small;
  }
  return 3;
}

// The copies go on to different results.
__attribute__((noinline)) u64 different_results(u64 a, u64 b) {
  if (a > b) {
    add(a);
    count(a, 7);
    return 1;
  }
  large = a;
  count(b, 7);
  return a;
}

// One copy is in a loop, and the other before it.
__attribute__((noinline)) u64 around_loop(u64 a) {
  count(a, 1);
  _Pragma("nounroll") while (a-- & 7) {
    add(a);
    count(a, 2);
  }
  return large;
}

u64 test_all(void) {
  u64 hash = 0;
  _Pragma("nounroll") for (u64 i = 0; i < 40; i++) {
    u64 a = i * 7 % 11, b = i * 5 % 13;
    hash = hash * 3 + twins(a, b);
    hash = hash * 5 + different_results(a, b);
    hash = hash * 7 + around_loop(a);
  }
  return hash + sum + small + large;
}
