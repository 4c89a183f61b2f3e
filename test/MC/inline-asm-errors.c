// The assembler's errors point at the statement in the C source.
// RUN: rm -f %t.o
// RUN: not clang --target=bpf -O2 -g -c -DWIDE %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WIDE --implicit-check-not=error:
// RUN: not clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BYTES --implicit-check-not=error:
// RUN: not test -e %t.o

long first(long x) {
#ifdef WIDE
  asm volatile("if %0 > 0x100000000 goto +0" : : "r"(x));
  // WIDE: inline-asm-errors.c:[[@LINE-1]]:16: error: immediate 4294967296 does not fit in 32 bits
#else
  asm volatile(".byte 1, 2, 3");
  // BYTES: inline-asm-errors.c:[[@LINE-1]]:16: error: the size of the code is not a multiple of 8 bytes
#endif
  return x;
}

long second(long x) { return x + 1; }
