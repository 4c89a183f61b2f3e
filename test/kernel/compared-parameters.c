// A global function's pointers are not into the packet, so their comparison
// stays as it is: a sum with one that may be null would be rejected.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.12 --returns 3

volatile int sink;

__attribute__((weak, noinline)) int first(char *p, char *q) {
  if (p < q) {
    sink = 1;
    if (p)
      return *p;
  }
  return 7;
}

__attribute__((section("xdp"))) int compares(void *ctx) {
  char bytes[2] = {3, 4};
  return first(&bytes[0], &bytes[1]);
}
