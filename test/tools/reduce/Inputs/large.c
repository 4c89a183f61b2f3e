// A function of over 500 instructions, with branches and calls, that has one
// statement of interest in its middle. A macro chooses which.

typedef unsigned long long u64;

struct record {
  u64 a, b;
} __attribute__((preserve_access_index));

volatile u64 cells[8] = {3, 1, 4, 1, 5, 9, 2, 6};

static __attribute__((noinline)) u64 triple(u64 x) { return 3 * x; }

#define STEP(N) x = x * (2 * N + 3) + cells[N];
#define STEPS STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7)
#define ROUND                                                                  \
  STEPS                                                                        \
  STEPS                                                                        \
  STEPS                                                                        \
  if (x & 64)                                                                  \
    cells[7] = x = triple(x);
#define ROUNDS ROUND ROUND ROUND ROUND

#ifdef REJECTED
__attribute__((section("xdp")))
#endif
u64 test_large(void) {
  u64 x = 1;
  ROUNDS
#if defined(REFUSED)
  asm volatile(".error \"out of order\"");
#elif defined(REJECTED)
  x += cells[100];
#elif defined(RELOCATED)
  x += ((volatile struct record *)cells)->b;
#else
  x ^= 0x1234;
#endif
  ROUNDS
  return x;
}
