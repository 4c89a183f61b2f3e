# What the verifier would refuse stops a function, and the next one still runs.
#
# RUN: llvm-mc -triple=bpfel -filetype=obj %s -o %t.o
# RUN: not bpf-run --max-insns=1000 %t.o 2>&1 | FileCheck %s

.macro function name
  .globl \name
  .type \name,@function
\name:
.endm

# CHECK: test_copy: read of r2, which holds no value (instruction 0 of .text)
function test_copy
  r1 = r2
  exit

# CHECK-NEXT: test_spill: read of r6
function test_spill
  *(u64 *)(r10 - 8) = r6
  exit

# CHECK-NEXT: test_after_helper: read of r5
function test_after_helper
  r5 = 1
  call 8
  r0 = r5
  exit

# CHECK-NEXT: test_after_call: read of r1
function test_after_call
  r1 = 1
  call nothing
  r0 = r1
  exit

# CHECK-NEXT: test_void_result: exit without a value in r0
function test_void_result
  r0 = 1
  call nothing
  exit

# CHECK-NEXT: test_callers_register: read of r6
function test_callers_register
  r6 = 1
  call test_spill
  exit

# CHECK-NEXT: test_misaligned: misaligned stack access of 4 bytes
function test_misaligned
  *(u32 *)(r10 - 6) = 0
  exit

# CHECK-NEXT: test_below_frame: write of 1 bytes at offset -513, outside the stack frame
function test_below_frame
  *(u8 *)(r10 - 512) = 0
  *(u8 *)(r10 - 513) = 0
  exit

# CHECK-NEXT: test_dead_frame: read of 8 bytes in the frame of a function that has returned
function test_dead_frame
  call frame_address
  r0 = *(u64 *)(r0 - 8)
  exit

# CHECK-NEXT: test_overrun: read of 8 bytes at offset 1, outside .rodata
function test_overrun
  r1 = constant ll
  r0 = *(u64 *)(r1 + 1)
  exit

# CHECK-NEXT: test_read_only: write of 1 bytes to read-only .rodata
function test_read_only
  r1 = constant ll
  *(u8 *)(r1 + 0) = 0
  exit

# CHECK-NEXT: test_cut_pointer: read of 1 bytes at 0x{{.*}}, in no object
function test_cut_pointer
  r1 = constant ll
  w1 = w1
  r0 = *(u8 *)(r1 + 0)
  exit

# CHECK-NEXT: test_frame_pointer: write to r10
function test_frame_pointer
  r10 += 8
  exit

# CHECK-NEXT: test_wide_shift: shift by the constant 32
function test_wide_shift
  w0 = 1
  w0 <<= 32
  exit

# CHECK-NEXT: test_extern: call of 'memcpy', which is no function of this object
function test_extern
  call memcpy
  exit

# CHECK-NEXT: test_unknown_helper: helper 9999 is not implemented
function test_unknown_helper
  call 9999
  exit

# CHECK-NEXT: test_endless: still running after 1000 instructions
function test_endless
  goto -1

# CHECK-NEXT: test_recursion: calls nest deeper than 256
function test_recursion
  call test_recursion
  exit

# CHECK-NEXT: test_sound returns 5
function test_sound
  r6 = 2
  *(u64 *)(r10 - 8) = 3
  call clobber
  r0 = *(u64 *)(r10 - 8)
  r0 += r6
  exit

function nothing
  exit

function clobber
  r6 = 9
  *(u64 *)(r10 - 8) = 9
  exit

function frame_address
  r0 = r10
  exit

# CHECK-NEXT: test_no_exit: control leaves the section
function test_no_exit
  r0 = 0

.section .rodata
constant:
  .quad 1
