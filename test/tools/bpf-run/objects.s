# Byte order, relocations, jump tables, arguments and the instruction count.
#
# RUN: llvm-mc -triple=bpfel -filetype=obj %s -o %t.el.o
# RUN: llvm-mc -triple=bpfeb -filetype=obj %s -o %t.eb.o
# RUN: bpf-run %t.el.o | FileCheck %s --check-prefixes=CHECK,LITTLE
# RUN: bpf-run %t.eb.o | FileCheck %s --check-prefixes=CHECK,BIG
# RUN: bpf-run --count --args=0x10,-3 - add < %t.el.o | FileCheck %s --check-prefix=COUNT

.macro function name
  .globl \name
  .type \name,@function
\name:
.endm

# LITTLE: test_load returns [[#0x0201]]
# BIG: test_load returns [[#0x0102]]
function test_load
  r1 = bytes ll
  r0 = *(u16 *)(r1 + 0)
  exit

# LITTLE-NEXT: test_to_big_endian returns [[#0x3412]]
# BIG-NEXT: test_to_big_endian returns [[#0x1234]]
function test_to_big_endian
  r0 = 0x551234
  r0 = be16 r0
  exit

# CHECK-NEXT: test_pointer_in_data returns 3
function test_pointer_in_data
  r1 = pointer ll
  r1 = *(u64 *)(r1 + 0)
  r0 = *(u8 *)(r1 + 0)
  exit

# CHECK-NEXT: test_other_section returns [[#0x100000007]]
function test_other_section
  r1 = 3
  r2 = 4
  call far
  exit

# CHECK-NEXT: test_jump_table returns 2
function test_jump_table
  r1 = table ll
  r1 = *(u64 *)(r1 + 8)
  gotox r1
first:
  r0 = 1
  exit
second:
  r0 = 2
  exit

# CHECK-NEXT: test_acquire_release returns 255
function test_acquire_release
  r1 = -1
  store_release((u64 *)(r10 - 8), r1)
  w0 = load_acquire((u8 *)(r10 - 8))
  exit

# COUNT: add returns [[#0x10000000d]] insns=4
function add
  r0 = 0x100000000 ll
  r0 += r1
  r0 += r2
  exit

.section .text.other,"ax"
  exit
far:
  call add
  exit

.data
  .quad 0
pointer:
  .quad bytes + 2
bytes:
  .byte 1, 2, 3

.section .jumptables
table:
  .quad first - test_load, second - test_load
