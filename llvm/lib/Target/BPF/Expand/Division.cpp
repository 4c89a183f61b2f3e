//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expands the division of integers that are wider than a register.
//
// LLVM's own loop for wide integers runs as many rounds as the operands need,
// which the verifier cannot bound. This one has a fixed number and no branch
// inside, so the verifier walks it once.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr unsigned WordBits = 64;

static bool isSigned(const BinaryOperator &Division) {
  return is_contained({Instruction::SDiv, Instruction::SRem},
                      Division.getOpcode());
}

static bool needsExpansion(const BinaryOperator &Operation) {
  unsigned Bits = Operation.getType()->getScalarSizeInBits();
  if (!Operation.isIntDivRem() || Bits <= WordBits)
    return false;
  // Instruction selection makes a shift or a mask of this.
  const auto *Divisor = dyn_cast<ConstantInt>(Operation.getOperand(1));
  return isSigned(Operation) || !Divisor || !Divisor->getValue().isPowerOf2();
}

/// The words of \p V, least significant first.
static SmallVector<Value *> split(IRBuilderBase &B, Value *V, unsigned Count) {
  SmallVector<Value *> Words;
  for (unsigned I = 0; I != Count; ++I)
    Words.push_back(
        B.CreateTrunc(I ? B.CreateLShr(V, I * WordBits) : V, B.getInt64Ty()));
  return Words;
}

static Value *join(IRBuilderBase &B, ArrayRef<Value *> Words, Type *Ty) {
  Value *Whole = B.CreateZExt(Words.front(), Ty);
  for (unsigned I = 1; I != Words.size(); ++I)
    Whole = B.CreateOr(Whole,
                       B.CreateShl(B.CreateZExt(Words[I], Ty), I * WordBits));
  return Whole;
}

/// Long division in base two, of numbers that fit into \p Count words.
static Value *divideWords(IRBuilderBase &B, Value *Dividend, Value *Divisor,
                          unsigned Count, bool WantsRemainder) {
  // The remainder lies above the dividend. Both move up one bit each round,
  // and the quotient moves in from below.
  SmallVector<Value *> Subtrahend = split(B, Divisor, Count);
  SmallVector<Value *> State = split(B, Dividend, Count);
  State.append(Count, B.getInt64(0));
  State.push_back(B.getInt64(Count * WordBits));
  LoopBuilder Loop(B, State);

  SmallVector<Word> Shifted;
  for (unsigned I = 0; I != 2 * Count; ++I) {
    Word Own = Word(B, Loop[I]) << 1;
    Shifted.push_back(I ? Own | Word(B, Loop[I - 1]) >> 63 : Own);
  }
  SmallVector<Word> Differences;
  Word Borrows(B, B.getInt64(0));
  for (unsigned I = 0; I != Count; ++I) {
    Word Left = Shifted[Count + I], Right(B, Subtrahend[I]);
    Word Difference = I ? Left - Right + Borrows : Left - Right;
    // Where the top bits differ they decide; otherwise the difference's does.
    Borrows = (Left ^ Right).choose(Right, Difference).isNegative();
    Differences.push_back(Difference);
  }
  Shifted[0] = Shifted[0] + Borrows + 1;
  for (unsigned I = 0; I != Count; ++I) {
    State[I] = Shifted[I].get();
    State[Count + I] = Borrows.choose(Shifted[Count + I], Differences[I]).get();
  }
  State.back() = B.CreateSub(Loop[2 * Count], B.getInt64(1));
  Loop.exitIf(B.CreateIsNull(State.back()),
              ArrayRef(State).slice(WantsRemainder ? Count : 0, Count));
  return join(B, Loop.close(State), Dividend->getType());
}

static void expand(BinaryOperator &Division) {
  const DataLayout &DL = Division.getDataLayout();
  Type *Ty = Division.getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  bool WantsRemainder = is_contained({Instruction::URem, Instruction::SRem},
                                     Division.getOpcode());
  IRBuilder<> B(&Division);

  // Divide the magnitudes. A sign is all ones or zero, or null if known zero.
  Value *Magnitudes[2], *Signs[2] = {};
  unsigned NeededBits = 1;
  auto NegateIf = [&](Value *V, Value *Sign) {
    return Sign ? B.CreateSub(B.CreateXor(V, Sign), Sign) : V;
  };
  for (unsigned I : {0, 1}) {
    Value *Operand = Division.getOperand(I);
    KnownBits Known = computeKnownBits(Operand, DL);
    unsigned OwnBits = Known.countMaxActiveBits();
    if (isSigned(Division) && !Known.isNonNegative()) {
      OwnBits = ComputeMaxSignificantBits(Operand, DL);
      Signs[I] = B.CreateAShr(Operand, Bits - 1);
    }
    Magnitudes[I] = NegateIf(Operand, Signs[I]);
    NeededBits = std::max(NeededBits, OwnBits);
  }

  Value *Result;
  if (NeededBits > WordBits) {
    Result = divideWords(B, Magnitudes[0], Magnitudes[1],
                         divideCeil(NeededBits, WordBits), WantsRemainder);
  } else {

    Value *Dividend = B.CreateTrunc(Magnitudes[0], B.getInt64Ty());
    Value *Divisor = B.CreateTrunc(Magnitudes[1], B.getInt64Ty());
    Result = B.CreateZExt(WantsRemainder ? B.CreateURem(Dividend, Divisor)
                                         : B.CreateUDiv(Dividend, Divisor),
                          Ty);
  }
  Value *Sign = Signs[0];
  if (!WantsRemainder && Signs[1])
    Sign = Sign ? B.CreateXor(Sign, Signs[1]) : Signs[1];
  replaceInstruction(Division, NegateIf(Result, Sign));
}

bool bpf::expandDivision(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    auto Divisions = findInstructions<BinaryOperator>(F, needsExpansion);
    Changed |= !Divisions.empty();
    if (any_of(Divisions,
               [](Value *V) { return V->getType()->isVectorTy(); })) {
      Context.scalarize(F);
      Divisions = findInstructions<BinaryOperator>(F, needsExpansion);
    }
    for (BinaryOperator *Division : Divisions)
      if (Division->getType()->isIntegerTy())
        expand(*Division);
  }
  return Changed;
}
