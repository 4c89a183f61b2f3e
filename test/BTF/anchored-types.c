// A struct that is passed in registers is still described. The kernel's tests
// of CO-RE put their types in BTF in this way.
//
// RUN: %bpf-cc %s | btf-graph dump - | FileCheck %s

// CHECK-DAG: func anchor(x: struct first) -> void global
// CHECK-DAG: struct first size=4
struct first {
  int value;
};
void anchor(struct first x) {}

// CHECK-DAG: func get(x: unsigned int) -> int global
// CHECK-DAG: struct second size=4
struct second {
  int value;
};
int get(struct second x) { return x.value; }

// A hidden function is there to be called, and must agree with its declaration
// in another file.
// CHECK-DAG: func note(x: unsigned int) -> void
__attribute__((visibility("hidden"))) void note(struct second x) {}
