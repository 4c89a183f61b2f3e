// The code generator's own call of a kernel function is declared for libbpf.
// RUN: %bpf-cc -mllvm -bpf-min-kernel=6.16 %s | btf-graph dump | FileCheck %s

// CHECK: datasec .ksyms {__bpf_trap size=0}
// CHECK: func __bpf_trap() -> void extern

void fail(void) { __builtin_trap(); }
