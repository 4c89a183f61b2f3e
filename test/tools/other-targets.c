// The tools serve other targets as stock's do, with clang's own headers.

// RUN: clang -O2 %s -o %t && %t | FileCheck %s
// RUN: clang --target=aarch64 -O2 -ffreestanding -c %s -o %t.ours.o
// RUN: %stock-clang --target=aarch64 -O2 -ffreestanding -c %s -o %t.stock.o
// RUN: cmp %t.ours.o %t.stock.o
// CHECK: 42

#include <stdint.h>

uint32_t twice(uint32_t x) { return 2 * x; }

#if __STDC_HOSTED__
#include <stdio.h>
int main(void) { printf("%u\n", twice(21)); }
#endif
