// Compiling a module twice in one process gives the same object twice.
// RUN: %bpf-cc -emit-llvm -Xclang -disable-llvm-passes %s > %t.bc
// RUN: llc -compile-twice -filetype=obj %t.bc -o - | btf-graph dump | FileCheck %s
// CHECK: reloc byte_offset struct s.b

struct s {
  int a, b;
} __attribute__((preserve_access_index));

long both(struct s *p) { return p->b + __builtin_btf_type_id(*p, 0); }
