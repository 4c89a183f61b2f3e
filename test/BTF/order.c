// Tools print BTF as C in the order of ids, and that follows the source.
// RUN: %bpf-cc %s > %t.o
// RUN: bpftool btf dump file %t.o | FileCheck %s

// CHECK: STRUCT 'root'
// CHECK: STRUCT 'zebra'
// CHECK: ENUM 'nested'
// CHECK: TYPEDEF 'middle'
// CHECK: UNION 'apple'

union apple {
  int a;
};
typedef int middle;
struct zebra {
  enum nested { ONE } n;
};
struct root {
  struct zebra z;
  middle m;
  union apple a[2];
};

int f(struct root *root) { return 0; }
