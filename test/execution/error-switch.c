// Without 32-bit jumps, a switch on error codes compares with immediates.
//
// RUN: difftest compare %s --cpu v1,v2,v3 --opt O2
// RUN: clang --target=bpf -mcpu=v2 -O2 -S -o - %s | FileCheck %s

volatile int counts[5];

// CHECK-LABEL: count:
// CHECK-NOT: {{= [0-9]+ ll}}
// CHECK: .size
__attribute__((noinline)) void count(int error) {
  switch (error) {
  case 0:
    counts[0] += 1;
    break;
  case -2:
    counts[1] ^= 3;
    break;
  case -9 ... - 6:
    counts[2] -= error;
    break;
  case -22:
    counts[3] |= 8;
    break;
  default:
    counts[4] += error;
  }
}

unsigned long long test_all(void) {
  unsigned long long hash = 0;
  for (volatile long i = -30; i < 5; i++) {
    count(i + i * (1L << 40));
    for (int k = 0; k < 5; k++)
      hash = hash * 31 + counts[k];
  }
  return hash;
}
