//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Kinds of operand, and how each is spelled.
//
//===----------------------------------------------------------------------===//

// A register spelled `rN`.
def RReg : RegisterOperand<GPR>;

// A register spelled `wN`.
def WReg : RegisterOperand<GPR, "printWReg">;

// The data register of a narrow load or store. Both spellings mean the same;
// `wN` is printed where there is 32-bit arithmetic.
def NarrowReg : RegisterOperand<GPR, "printNarrowReg">;

def Imm32 : Operand<i64>;
def Imm64 : Operand<i64>;
def Displacement : Operand<i64>;

// `r1 + 8`
def Address : Operand<i64> {
  let MIOperandInfo = (ops GPR, Displacement);
  let PrintMethod = "printAddress";
}

class JumpTarget : Operand<OtherVT> {
  let OperandType = "OPERAND_PCREL";
  let PrintMethod = "printJumpTarget";
}
def NearTarget : JumpTarget;
def FarTarget : JumpTarget;

// A helper's number or a function's symbol.
def Callee : Operand<i64>;
