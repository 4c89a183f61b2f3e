// Loops whose counters are rescaled, tested a step later or given pointers.
//
// RUN: difftest compare %s --cpu v1,v3,v4 --opt O1,O2,Os
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

typedef unsigned long long u64;

unsigned words[64] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, [63] = 2};
struct {
  short pad, value, more;
} records[16] = {{1, 2, 3}, {4, 5, 6}, [15] = {7, 8, 9}};
unsigned char square[8][8] = {{1}, {0, 2}, [7] = {[7] = 5}};
volatile u64 sum;

#define LOOP _Pragma("nounroll") for

__attribute__((noinline)) static void add(u64 value) { sum = sum * 31 + value; }

// CHECK-LABEL: test_scaled:
// CHECK-NOT: <<=
// CHECK: += 4
// CHECK: 256
u64 test_scaled(void) {
  LOOP(long i = 0; i < 64; i++) add(words[i]);
  return sum;
}

u64 test_downwards(void) {
  LOOP(long i = 15; i >= 0; i--) add(records[i].value);
  return sum;
}

u64 test_two_scales(void) {
  LOOP(long i = 1; i < 16; i += 2) add(records[i].more + words[i]);
  return sum;
}

u64 test_diagonal(void) {
  LOOP(long i = 0; i < 8; i++) add(square[i][i]);
  return sum;
}

u64 test_used_afterwards(void) {
  long i;
  LOOP(i = 0; i < 60; i++) if (words[i] == 8) break;
  return words[i + 1] * 100 + i;
}

u64 test_two_limits(void) {
  LOOP(int i = 0; i < 10 && i < words[5]; i++) add(i * 12);
  return sum;
}

// CHECK-LABEL: first_difference:
// CHECK-NOT: += r
// CHECK: exit
__attribute__((noinline)) long first_difference(unsigned char *a,
                                                unsigned char *b) {
  LOOP(long i = 0; i < 8; i++) if (a[i] != b[i]) return i;
  return -1;
}

u64 test_pointers(void) {
  return first_difference(square[2], square[7]) * 10 +
         first_difference(square[2], square[3]);
}

// Each shift goes on from the last.
// CHECK-LABEL: magnitude:
// CHECK-NOT: <<= 3
// CHECK: exit
__attribute__((noinline)) int magnitude(u64 value, u64 unit) {
  _Pragma("unroll") for (int i = 0; i < 6; i++) if (value < unit << i) return i;
  return 6;
}

u64 test_magnitude(void) {
  LOOP(int i = 0; i < 120; i += 5) add(magnitude(i, words[0]));
  return sum;
}
