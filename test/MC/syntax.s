# Other ways to write instructions. What is printed can be read again.
# RUN: llvm-mc -triple=bpfel %s -o %t.s
# RUN: grep . %t.s | FileCheck %s --match-full-lines
# RUN: llvm-mc -triple=bpfel %t.s | diff - %t.s

R1 = *(U32*)(R2+8)
# CHECK: w1 = *(u32 *)(r2 + 8)
r1 s >>= 3; IF W1 S< 2 GOTO 3 // Two statements.
# CHECK-NEXT: r1 s>>= 3
# CHECK-NEXT: if w1 s< 2 goto +3
r0 = /* zero-extend */ w1
# CHECK-NEXT: w0 = w1
lock *(u32 *)(r1 + 0) += r2
# CHECK-NEXT: lock *(u32 *)(r1 + 0) += w2

*(u64 *)(r2 - 4 + 1) = r1
# CHECK-NEXT: *(u64 *)(r2 - 3) = r1
*(u64 *)(r2 + -8) = r1
# CHECK-NEXT: *(u64 *)(r2 - 8) = r1
r1 = xchg_64(r2, r1)
# CHECK-NEXT: r1 = xchg_64(r2 + 0, r1)
r0 = *(u64 *)(r1 + b - a + 4)
# CHECK-NEXT: r0 = *(u64 *)(r1 + b-a+4)

r1 = 0xffffffff
# CHECK-NEXT: r1 = -1
w1 = 0xffffffffffffff00
# CHECK-NEXT: w1 = -256
r1 = (1 + 2) * 3
# CHECK-NEXT: r1 = 9
r1 &= ~7
# CHECK-NEXT: r1 &= -8
r1 = -(2)
# CHECK-NEXT: r1 = -2
r1 = 5ll
# CHECK-NEXT: r1 = 5
r1 = 0xffffffff00000000LL ll
# CHECK-NEXT: r1 = -4294967296 ll
r1 = 0x8000000000000000 ll
# CHECK-NEXT: r1 = -9223372036854775808 ll
gotol +100000
# CHECK-NEXT: gotol +100000
.set seven, 7
r1 += seven
# CHECK-NEXT: .set seven, 7
# CHECK-NEXT: r1 += 7

# Symbols may be named like words of the syntax, and in quotes like registers.
r1 = be16 ll
# CHECK-NEXT: r1 = be16 ll
r1 = ll ll
# CHECK-NEXT: r1 = ll ll
r1 = s8 + 1 ll
# CHECK-NEXT: r1 = s8+1 ll
if r1 > 0 goto goto
# CHECK-NEXT: if r1 > 0 goto goto
exit: call skb
# CHECK-NEXT: exit:
# CHECK-NEXT: call skb
call "r1"
# CHECK-NEXT: call "r1"
