// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

static long (*const helper)(long) = (void *)7;
char table[101];

// CHECK-LABEL: never_checked:
// CHECK: if {{[rw][0-9]}} & 4 goto
void never_checked(void) {
  unsigned long flags = *(volatile unsigned long *)table;
  if (flags & 4)
    helper(flags);
}

// CHECK-LABEL: bound_not_needed:
// CHECK: if {{[rw][0-9]}} & 4 goto
void bound_not_needed(unsigned long at) {
  if (at > 100)
    return;
  table[at] = 1;
  if (at & 4)
    helper(0);
}

// CHECK-LABEL: bound_needed:
// CHECK-NOT: if {{.*}} &
// CHECK: &= 4
void bound_needed(unsigned long at) {
  if (at <= 100 && !(at & 4))
    table[at] = 1;
}

// The verifier can decide this if either operand is zero, but no bit test.
// CHECK-LABEL: unknown_mask:
// CHECK-NOT: if {{.*}} &
// CHECK: exit
void unknown_mask(unsigned long flags, unsigned long mask) {
  if (flags & mask)
    helper(0);
}
