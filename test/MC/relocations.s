# RUN: llvm-mc -triple=bpfel -filetype=obj %s -o %t.el
# RUN: llvm-mc -triple=bpfeb -filetype=obj %s -o %t.eb
# RUN: llvm-objdump -dr %t.el | grep -v '^<L' | FileCheck %s --check-prefixes=CHECK,LITTLE
# RUN: llvm-objdump -dr %t.eb | grep -v '^<L' | FileCheck %s --check-prefixes=CHECK,BIG
# RUN: llvm-readobj -r %t.el | FileCheck %s --check-prefix=DATA
# RUN: llvm-readelf -x .BTF %t.el | FileCheck %s --check-prefix=DATA-LITTLE
# RUN: llvm-readelf -x .BTF %t.eb | FileCheck %s --check-prefix=DATA-BIG

.globl global_function, first, global_variable
global_function:
  r1 = global_variable + 4 ll
# CHECK:      r1 = 0x4 ll
# CHECK-NEXT: R_BPF_64_64 global_variable
  r1 = static_variable + 1 ll
# CHECK-NEXT: r1 = 0x19 ll
# CHECK-NEXT: R_BPF_64_64 .data
  r1 = first - global_variable ll
# CHECK-NEXT: r1 = -0x10 ll
  r1 = *(u64 *)(r1 + global_variable - first + 4)
# CHECK-NEXT: r1 = *(u64 *)(r1 + 0x14)
  r1 += first - static_variable
# CHECK-NEXT: r1 += -0x18

  call 5
# LITTLE-NEXT: 85 00 00 00 05 00 00 00 call 0x5
# BIG-NEXT:    85 00 00 00 00 00 00 05 call 0x5
  call global_function
# LITTLE-NEXT: 85 10 00 00 ff ff ff ff call -0x1
# BIG-NEXT:    85 01 00 00 ff ff ff ff call -0x1
# CHECK-NEXT:  R_BPF_64_32 global_function
  call undefined
# CHECK-NEXT: call -0x1
# CHECK-NEXT: R_BPF_64_32 undefined
  call elsewhere
# CHECK-NEXT: call 0x1
# CHECK-NEXT: R_BPF_64_32 other
  call static_function
# LITTLE-NEXT: 85 10 00 00 03 00 00 00 call 0x3
# BIG-NEXT:    85 01 00 00 00 00 00 03 call 0x3

.Llabel:
  if r1 > 0 goto global_function
# CHECK-NEXT: goto -0xe <global_function>
  gotol static_function
# CHECK-NEXT: gotol +0x1 <static_function>
  may_goto .Llabel
# CHECK-NEXT: may_goto -0x3 <{{global_function\+0x68|L1}}>
# CHECK-EMPTY:
static_function:
  exit

.section other, "ax"
  .quad 0, 0
elsewhere:
  exit

.data
first: .quad 0, 0
global_variable: .quad 0
static_variable: .quad 0
.section .rodata
constant: .long 0

.section .BTF
  .long .Llabel
# DATA:      .rel.BTF
# DATA-NEXT: R_BPF_64_NODYLD32 .text
  .long static_variable
# DATA-NEXT: R_BPF_64_NODYLD32 .data
  .long global_variable
# DATA-NEXT: R_BPF_64_NODYLD32 global_variable
  .long constant
# DATA-NEXT: R_BPF_64_ABS32 .rodata
  .quad undefined + 2
# DATA-NEXT: R_BPF_64_ABS64 undefined
  .reloc ., R_BPF_NONE, first
# DATA-NEXT: R_BPF_NONE first
  .long .Lend - .
.Lend:
# DATA-LITTLE:      68000000 18000000 00000000 00000000
# DATA-LITTLE-NEXT: 02000000 00000000 04000000
# DATA-BIG:         00000068 00000018 00000000 00000000
# DATA-BIG-NEXT:    00000000 00000002 00000004
