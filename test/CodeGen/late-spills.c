// Code behind many early exits is not taken to be rare: a value that it uses
// often keeps a register, and one with few uses at the top is spilled.
//
// RUN: clang --target=bpf -O2 -S -o - %s | grep -c r10 | FileCheck %s

static long (*check)(long) = (void *)5;
static long (*use)(long) = (void *)7;

#define EIGHT(x) x x x x x x x x
#define LEAVE                                                                  \
  if (check(0) & 1)                                                            \
    return 1;

// Fewer accesses to the stack than a busy value has uses.
// CHECK: {{^[1-7]$}}
int exits(long a, long b, long c, long d, long early) {
  check(early), check(early), check(early), check(early);
  EIGHT(LEAVE)
  EIGHT((use(a), use(b), use(c), use(d));)
  return check(early) + check(a) + check(b) + check(c) + check(d);
}
