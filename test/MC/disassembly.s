# How bytes are read, including those that the assembler never writes.
# RUN: llvm-mc -triple=bpfel -filetype=obj %s -o %t.o
# RUN: llvm-objdump -d %t.o | FileCheck %s -DNARROW=w
# RUN: llvm-objdump -d --mcpu=v2 %t.o | FileCheck %s -DNARROW=r

  r1 = *(u16 *)(r2 - 2)
# CHECK: [[NARROW]]1 = *(u16 *)(r2 - 0x2)

  .byte 0x48, 0x70, 0, 0, 14, 0, 0, 0
# CHECK-NEXT: r0 = *(u16 *)skb[r7 + 0xe]

# A kernel function in a module, after a loader has resolved it.
  .byte 0x85, 0x20, 1, 0, 9, 0, 0, 0
# CHECK-NEXT: call 0x9
# An offset in a map's value is in the upper half.
  .byte 0x18, 0x21, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0
# CHECK-NEXT: ld_pseudo r1, 0x2, 0x800000003

# No such opcode; no such register; an unused field that is not zero.
  .byte 0xff, 0, 0, 0, 0, 0, 0, 0
  .byte 0xb7, 0x0c, 0, 0, 0, 0, 0, 0
  .byte 0x95, 0, 0, 0, 1, 0, 0, 0
# CHECK-COUNT-3: <unknown>

# A 64-bit load without its second slot does not swallow what follows.
  .byte 0x18, 1, 0, 0, 0, 0, 0, 0
  exit
  .byte 0x18, 1, 0, 0, 0, 0, 0, 0
# CHECK-NEXT: <unknown>
# CHECK-NEXT: exit
# CHECK-NEXT: <unknown>
