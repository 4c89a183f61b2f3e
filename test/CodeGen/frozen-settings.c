// A setting cannot change once the program runs, so it need not be read again.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

const volatile long wanted = 0;
const volatile long writable __attribute__((section(".data.settings"))) = 0;

// CHECK-LABEL: frozen:
// CHECK: = *(u64 *)
// CHECK-NOT: = *(u64 *)
// CHECK: exit
long frozen(long value) { return wanted && wanted != value ? 5 : 9; }

// CHECK-LABEL: not_frozen:
// CHECK-COUNT-2: = *(u64 *)
long not_frozen(long value) { return writable && writable != value ? 5 : 9; }
