// What a loader may set gives no warning, and no verdict until it is known.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | count 0
// RUN: bpf-verify --csv %t.o | FileCheck %s -DIS=unknown
// RUN: bpf-verify --csv --set place=3 %t.o | FileCheck %s -DIS=accepted
// RUN: not bpf-verify --csv --set place=4 %t.o | FileCheck %s -DIS=rejected
// CHECK: file,program,verdict,insns
// CHECK-NEXT: .o,prog,[[IS]],{{[0-9]+}}
//
// RUN: not bpf-verify --set place=4 --path %t.o | FileCheck %s --check-prefix=PATH
// PATH: prog: rejected: r{{[0-9]}} may lie outside the 16 bytes of '.bss'
// PATH: {{[0-9]+}}: {{.}}0 = *(u32 *)
// RUN: bpf-verify --set place=0 --profile %t.o | FileCheck %s --check-prefix=PROFILE
//
// RUN: head -c 300 %t.o > %t.cut.o
// RUN: not bpf-verify %t.cut.o 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: bpf-verify: error: {{.*}}.cut.o:
// RUN: not bpf-verify --set plaice=1 %t.o 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: no object has a read-only variable 'plaice'
const volatile unsigned place = 100;
unsigned table[4];

// PROFILE: settings.c:[[#@LINE+1]]
__attribute__((section("xdp"))) int prog(void *ctx) { return table[place]; }
