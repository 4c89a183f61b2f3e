// Globals share no address if another lies between them unseen, or if each has
// a section to itself.
//
// RUN: clang --target=bpf -O2 -fseparate-named-sections -c %s -o %t.o
// RUN: llvm-objdump -r %t.o | FileCheck %s

// CHECK-DAG: R_BPF_64_64 before
// CHECK-DAG: R_BPF_64_64 after
// CHECK-DAG: R_BPF_64_64 first
// CHECK-DAG: R_BPF_64_64 second

int before = 1;
#pragma clang section data = ".data"
int between[20000] = {1};
#pragma clang section data = ""
int after = 2;

__attribute__((section(".data.named"))) int first = 3, second = 4;

int sum(void) { return before + after + first + second; }
