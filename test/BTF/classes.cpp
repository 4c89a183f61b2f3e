// RUN: %bpf-cc -fstandalone-debug %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s --match-full-lines
// RUN: kernel-run %t.o --returns 5

struct Base {
  int inherited;
};

template <typename T> class Box : public Base {
public:
  static int count;
  T get() const { return value; }
  T value;
  int Base::*member;
};
Box<int> box = {{1}, 2, nullptr};
// CHECK-DAG: struct Box_3C_int_3E_ size=16 {_: struct Base @0, value: int @32, member: [8]unsigned char @64}

__attribute__((noinline)) int add(int extra) { return box.get() + extra; }
// CHECK-DAG: func _Z3addi(extra: int) -> int global

Box<int> &reference() { return box; }
// CHECK-DAG: func _Z9referencev() -> *struct Box_3C_int_3E_ global

extern "C" __attribute__((section("xdp"))) int prog(void *) { return add(3); }
