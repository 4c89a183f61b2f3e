# RUN: not llvm-mc -triple=bpfel %s 2>&1 >/dev/null \
# RUN:   | FileCheck %s --implicit-check-not=error:

frob r1
# CHECK: :[[@LINE-1]]:1: error: unknown instruction 'frob'
r12 = 5
# CHECK: :[[@LINE-1]]:1: error: 'r12' is not a register; a symbol is given a value with '.set'
r1 ? 5
# CHECK: :[[@LINE-1]]:4: error: no instruction has '?' here
r1
# CHECK: :[[@LINE-1]]:3: error: the instruction is incomplete
exit 0
# CHECK: :[[@LINE-1]]:6: error: expected the end of the instruction
r1 += w2
# CHECK: :[[@LINE-1]]:7: error: expected a value or an 'r' register
w1 = 5 ll
# CHECK: :[[@LINE-1]]:8: error: expected the end of the instruction
call r1
# CHECK: :[[@LINE-1]]:6: error: expected a value
if r1 > 5
# CHECK: :[[@LINE-1]]:10: error: expected 'goto'
r1 = *(u8 *)skb[0]
# CHECK: :[[@LINE-1]]:13: error: expected '('
r1 = *(u8 *)(r2 + r3)
# CHECK: :[[@LINE-1]]:19: error: expected an offset; a register cannot be one
r1 = 0x
# CHECK: :[[@LINE-1]]:6: error: invalid hexadecimal number

r1 = -r2
# CHECK: :[[@LINE-1]]:7: error: this must be the register that is assigned
r1 = atomic_fetch_or((u64 *)(r2 + 0), r3)
# CHECK: :[[@LINE-1]]:39: error: this must be the register that is assigned
r0 = cmpxchg_64(r2 + 0, r1, r3)
# CHECK: :[[@LINE-1]]:25: error: expected 'r0'

r1 = 0x100000000
# CHECK: :[[@LINE-1]]:6: error: immediate 4294967296 does not fit in 32 bits
if r1 > -0x80000001 goto +0
# CHECK: :[[@LINE-1]]:9: error: immediate -2147483649 does not fit in 32 bits
r1 = 0x10000000000000000 ll
# CHECK: :[[@LINE-1]]:6: error: literal value out of range
*(u8 *)(r1 + 32768) = 0
# CHECK: :[[@LINE-1]]:12: error: offset 32768 does not fit in 16 signed bits
goto -32769
# CHECK: :[[@LINE-1]]:6: error: a jump of -32769 slots does not fit in 16 signed bits
gotol 0x80000000
# CHECK: :[[@LINE-1]]:7: error: a jump of 2147483648 slots does not fit in 32 signed bits
ld_pseudo r1, 16, 0
# CHECK: :[[@LINE-1]]:15: error: expected a number from 0 to 15
r1 = addr_space_cast(r1, space, 0)
# CHECK: :[[@LINE-1]]:26: error: expected a number from 0 to 65535
