//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tests the range of a `char` or a `short` with fewer extensions.
//
//===----------------------------------------------------------------------===//

#include "Optimize/NarrowRanges.h"
#include "Analysis/BoundUses.h"
#include "Support/Rewrites.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-narrow-ranges"
ALWAYS_ENABLED_STATISTIC(NumUnsigned, "Ranges tested without signs");
ALWAYS_ENABLED_STATISTIC(NumWidened, "Differences tested without a mask");

/// Tests the range of a `char` or a `short` without signs, if it has no
/// negative numbers. Each signed comparison would extend the number anew.
static bool dropSigns(Instruction &Cond) {
  Value *X;
  CmpPredicate First, Second;
  const APInt *A, *B;
  if (!Cond.getType()->isIntegerTy(1) ||
      !match(&Cond, m_LogicalOp(m_ICmp(First, m_Value(X), m_APInt(A)),
                                m_ICmp(Second, m_Deferred(X), m_APInt(B)))) ||
      isa<Constant>(X) || A->getBitWidth() >= 32 ||
      !(ICmpInst::isSigned(First) || ICmpInst::isSigned(Second)))
    return false;
  // An index that is extended with its sign needs signed bounds, and assembly
  // may hide one. A test that keeps its sign may rely on these.
  auto KeepsSign = [](const User *U) {
    return isa<ICmpInst>(U) && cast<ICmpInst>(U)->isSigned() &&
           !(U->hasOneUse() && match(U->user_back(), m_LogicalOp()));
  };
  if (any_of(X->users(), [&](const User *U) {
        return (isa<SExtInst>(U) && needsBounds(*U)) || KeepsSign(U) ||
               (isa<CallBase>(U) && cast<CallBase>(U)->isInlineAsm());
      }))
    return false;
  bool IsInside = match(&Cond, m_LogicalAnd());
  auto GetRegion = [&](CmpInst::Predicate Test, const APInt &Bound) {
    return ConstantRange::makeExactICmpRegion(
        IsInside ? Test : CmpInst::getInversePredicate(Test), Bound);
  };
  auto Range = GetRegion(First, *A).exactIntersectWith(GetRegion(Second, *B));
  if (!Range || Range->isEmptySet() || !Range->isAllNonNegative())
    return false;
  noteRewrite(NumUnsigned, Cond);
  IRBuilder<> Builder(&Cond);
  Value *Least = Builder.getInt(Range->getUnsignedMin()),
        *Most = Builder.getInt(Range->getUnsignedMax());
  Value *Result = Builder.CreateICmp(
      IsInside ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGT, X, Most);
  if (!Range->getUnsignedMin().isZero())
    Result = Builder.CreateBinOp(
        IsInside ? Instruction::And : Instruction::Or,
        Builder.CreateICmp(IsInside ? CmpInst::ICMP_UGE : CmpInst::ICMP_ULT, X,
                           Least),
        Result);
  Cond.replaceAllUsesWith(Result);
  return true;
}

/// `(u8)(c - '0') < 10` needs no mask if the range does not wrap round.
static bool widenDifference(Instruction &Test, unsigned JumpWidth) {
  Value *X;
  CmpPredicate Predicate;
  const APInt *Offset, *Bound;
  if (!Test.getType()->isIntegerTy(1) ||
      !match(&Test,
             m_ICmp(Predicate, m_OneUse(m_Add(m_Value(X), m_APInt(Offset))),
                    m_APInt(Bound))) ||
      Bound->getBitWidth() >= 32 || !ICmpInst::isUnsigned(Predicate))
    return false;
  ConstantRange Range =
      ConstantRange::makeExactICmpRegion(Predicate, *Bound).subtract(*Offset);
  bool IsOutside = Range.isWrappedSet();
  if (IsOutside)
    Range = Range.inverse();
  if (Range.isEmptySet() || Range.isFullSet())
    return false;
  noteRewrite(NumWidened, Test);
  IRBuilder<> B(&Test);
  auto Widen = [&](const APInt &Number) {
    return B.getInt(Number.zext(JumpWidth));
  };
  Value *Difference = B.CreateAdd(B.CreateZExt(X, B.getIntNTy(JumpWidth)),
                                  B.CreateNeg(Widen(Range.getLower())));
  Test.replaceAllUsesWith(
      B.CreateICmp(IsOutside ? CmpInst::ICMP_UGE : CmpInst::ICMP_ULT,
                   Difference, Widen(Range.getUpper() - Range.getLower())));
  return true;
}

PreservedAnalyses NarrowRangesPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    if (dropSigns(I) || widenDifference(I, JumpWidth))
      Replaced.push_back(&I);
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}
