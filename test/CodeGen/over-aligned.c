// A variable may ask for more alignment than the frame pointer has.
// RUN: difftest compare %s --cpu v3

static __attribute__((noinline)) void fill(char *bytes) {
  bytes[0] = 3;
  bytes[63] = 4;
}

unsigned long long test_aligned(void) {
  _Alignas(64) char buffer[64];
  fill(buffer);
  return buffer[0] * 10 + buffer[63];
}
