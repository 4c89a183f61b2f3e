// Some builds compile for the host, and give the IR to llc.
//
// RUN: clang --target=x86_64-linux-gnu -O2 -emit-llvm -c %s -o - \
// RUN:   | llc -march=bpf | FileCheck %s

// CHECK: 0 = 7
int seven(void) { return 7; }
