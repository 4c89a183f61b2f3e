// The number that stands for a function must not pass for a virtual one's.
//
// RUN: %bpf-cc %s | kernel-run --returns 44

struct Number {
  long Value;
  long next() { return Value + 1; }
  long triple() { return Value * 3; }
  long less() { return Value - 7; }
};

static volatile int One = 1;

static __attribute__((noinline)) long apply(Number &N, long (Number::*Op)()) {
  return (N.*Op)();
}

extern "C" __attribute__((section("socket"))) int program(void *) {
  Number Ten{10};
  return apply(Ten, One ? &Number::triple : &Number::next) +
         apply(Ten, One ? &Number::next : &Number::less) +
         apply(Ten, One ? &Number::less : &Number::triple);
}
