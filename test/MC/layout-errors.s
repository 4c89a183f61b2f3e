# RUN: rm -f %t.o
# RUN: not llvm-mc -triple=bpfel -filetype=obj %s -o %t.o 2>&1 \
# RUN:   | FileCheck %s --implicit-check-not=error:
# RUN: not test -e %t.o

goto start + 4
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: the target is not at the start of an instruction
start: goto nowhere
# CHECK: :[[@LINE-1]]:13: error: cannot jump to 'nowhere', which is not defined
gotol a
# CHECK: :[[@LINE-1]]:7: error: cannot jump to 'a', which is in another section
r1 = a
# CHECK: :[[@LINE-1]]:6: error: 'a' is not a constant; an address is loaded with 'rN = a ll'
r1 = *(u8 *)(r2 + b - a)
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: offset 32768 does not fit in 16 signed bits
r1 = *(u8 *)(r2 + b - start)
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: the two symbols of a difference must be defined in one section
r1 = extern + 0x100000000 ll
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: offset 4294967296 from a symbol does not fit in 32 bits
r1 = a * b ll
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: expected relocatable expression
if r1 > 0 goto far
# CHECK: :[[@LINE-1]]:16: error: a jump of 32768 slots does not fit in 16 signed bits
.zero 32768 * 8
far: exit

.data
.short a
# CHECK: :[[@LINE-1]]:8: error: an address needs 4 or 8 bytes
.byte b - a
# CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: value 32768 does not fit in 8 bits
a: .zero 32768
b:
