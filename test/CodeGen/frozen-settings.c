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

// The first value would not last until its second use by chance.
// CHECK-LABEL: under_pressure:
// CHECK: = *(u64 *)
// CHECK-NOT: = *(u64 *)
// CHECK: .size
long under_pressure(unsigned long ids) {
  static long (*const get_ids)(void) = (void *)14;
  ids = get_ids();
  return wanted && wanted != ids >> 32 ? get_ids() : ids;
}
