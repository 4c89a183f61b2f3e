// The verifier should meet first the state that covers the others.
//
// RUN: clang --target=bpf -mcpu=v2 -O2 -S -o - %s | FileCheck %s

static long (*const note)(long) = (void *)7;

// A zero in the caller's frame covers nothing, so its arm comes second.
// CHECK-LABEL: decide:
// CHECK: call 7
// CHECK: *(u8 *)
__attribute__((noinline)) static void decide(char *flag, long value) {
  if (__builtin_expect(value > 5, 1))
    *flag = 0;
  else
    note(value);
}

long caller(long value) {
  char flag = 1;
  decide(&flag, value);
  return flag;
}
