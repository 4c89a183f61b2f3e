// Both ends of the length are checked, which puts barriers between the check
// and the array.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 36

unsigned length = 5, step = 9;

__attribute__((section("xdp"))) int prog(void *ctx) {
  unsigned n = length;
  if (n < 1 || n > 16)
    return 0;
  unsigned multiples[n];
  for (unsigned i = 0; i < n; i++)
    multiples[i] = i * step;
  return multiples[n - 1];
}
