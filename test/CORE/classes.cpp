// Bases, static members and methods are not counted as fields.
// RUN: %bpf-cc %s | llvm-objdump -dr - | FileCheck %s

struct Base {
  int inherited;
};

struct Derived : Base {
  static int shared;
  int first, second;
  int method();
};

// CHECK: = *(u32 *)(r1 + 0x8)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} Derived::second
int read(Derived *p) { return __builtin_preserve_access_index(p->second); }
