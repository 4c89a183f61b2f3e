//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before Linux 7.0 the verifier knows nothing of a quotient, even of two
// constants. It does follow a multiplication by the reciprocal.
//
//===----------------------------------------------------------------------===//

#include "Expand/Queries.h"
#include "Repair/Repairs.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;
using namespace llvm::bpf;

static Value *shiftDown(IRBuilderBase &B, Value *V, unsigned Count) {
  return Count ? B.CreateLShr(V, Count) : V;
}

/// Both take a number that has been extended to 64 bits.
static Value *divideUnsigned(IRBuilderBase &B, Value *X, const APInt &Divisor) {
  auto Info = UnsignedDivisionByConstantInfo::get(Divisor);
  Value *Product = B.CreateMul(shiftDown(B, X, Info.PreShift),
                               B.getInt64(Info.Magic.getZExtValue()));
  if (!Info.IsAdd)
    return shiftDown(B, Product, 32 + Info.PostShift);
  // The factor has a 33rd bit.
  return shiftDown(B, B.CreateAdd(shiftDown(B, Product, 32), X),
                   Info.PostShift + 1);
}

static Value *divideSigned(IRBuilderBase &B, Value *X, const APInt &Divisor) {
  if (Divisor.isPowerOf2()) {
    unsigned Shift = Divisor.logBase2();
    return B.CreateAShr(
        B.CreateAdd(X, shiftDown(B, B.CreateAShr(X, 63), 64 - Shift)), Shift);
  }
  auto Info = SignedDivisionByConstantInfo::get(Divisor);
  Value *Product = B.CreateMul(X, B.getInt64(Info.Magic.getZExtValue()));
  // The shift rounds down, and the division towards zero.
  return B.CreateAdd(B.CreateAShr(Product, 32 + Info.ShiftAmount),
                     shiftDown(B, X, 63));
}

void bpf::keepKnownQuotients(Function &F, Repairer &R) {
  for (BinaryOperator *Division :
       findInstructions<BinaryOperator>(F, isKnownQuotient)) {
    R.remark(*Division, "KnownQuotient",
             "multiplied in place of dividing, so that the verifier knows the "
             "result");
    IRBuilder<> B(Division);
    unsigned Opcode = Division->getOpcode();
    bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    Value *Dividend = Division->getOperand(0);
    auto *Divisor = cast<ConstantInt>(Division->getOperand(1));
    Value *Quotient = B.CreateTrunc(
        (IsSigned ? divideSigned : divideUnsigned)(
            B, B.CreateIntCast(Dividend, B.getInt64Ty(), IsSigned),
            Divisor->getValue().zext(std::max(32u, Divisor->getBitWidth()))),
        Division->getType());
    R.replace(*Division,
              Opcode == Instruction::UDiv || Opcode == Instruction::SDiv
                  ? Quotient
                  : B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor)));
  }
}
