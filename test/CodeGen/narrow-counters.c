// Without 32-bit arithmetic, an `int` that counts rounds is not extended in
// each of them.
//
// RUN: clang --target=bpf -mcpu=v2 -O2 -S -o - %s | FileCheck %s
// RUN: clang --target=bpf -mcpu=v2 -Oz -S -o - %s | FileCheck %s

// CHECK-NOT: >>= 32

static long (*next)(long) = (void *)7;

int to_a_constant(void) {
#pragma nounroll
  for (int i = 0; i < 200; i++)
    if (next(0))
      return i;
  return -1;
}

int to_a_variable(unsigned char *limit) {
  int end = *limit;
#pragma nounroll
  for (int i = 0; i < end; i++)
    if (next(i))
      return i;
  return -1;
}

int downwards(void) {
#pragma nounroll
  for (int i = 99; i >= 0; i -= 3)
    if (next(0))
      return i;
  return -1;
}
