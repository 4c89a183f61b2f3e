//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection cannot tell pointers and offsets from other integers.
// This hides from it the few that it would rearrange to the verifier's loss.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// `!a && !b`, for one, would become `(a | b) == 0`.
static void keepAsJump(ICmpInst &Compare, Repairer &R) {
  if (all_of(Compare.users(), IsaPred<BranchInst>) ||
      R.Kinds.getPossibleKinds(Compare.getOperand(0))
          .without({PointerKind::Arena})
          .empty())
    return;
  if (isa<ConstantPointerNull>(Compare.getOperand(1)) &&
      any_of(Compare.users(), [](User *U) { return match(U, m_LogicalOp()); }))
    R.remark(Compare, "SeparateNullCheck", "kept a null check on its own");
  IRBuilder<> Builder(&Compare);
  auto AsInteger = [&](unsigned Index) {
    return Builder.CreatePtrToInt(Compare.getOperand(Index),
                                  Builder.getInt64Ty());
  };
  Value *LHS = AsInteger(0);
  R.replace(Compare, createExactCompare(Builder, Compare.getPredicate(), LHS,
                                        AsInteger(1)));
}

/// `x < 1` would become `x == 0`, from which Linux 6.1 learns no bound.
static void keepOrdered(ICmpInst &Compare, Repairer &R) {
  const APInt *Limit;
  if (Compare.isEquality() || !match(Compare.getOperand(1), m_APInt(Limit)) ||
      !all_of(Compare.users(), IsaPred<BranchInst, SelectInst>) ||
      Compare.getType()->isVectorTy())
    return;
  ConstantRange Region =
      ConstantRange::makeExactICmpRegion(Compare.getPredicate(), *Limit);
  if (!Region.isSingleElement() && !Region.getSingleMissingElement())
    return;
  IRBuilder<> Builder(&Compare);
  R.replace(Compare,
            createExactCompare(Builder, Compare.getPredicate(),
                               Compare.getOperand(0), Compare.getOperand(1)));
}

void bpf::keepPointerTests(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy())
      keepAsJump(cast<ICmpInst>(I), R);
}

void bpf::keepOrderedTests(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      keepOrdered(*Compare, R);
}

/// `p + (24 - i)` would become `(p - i) + 24`, whose variable part is negative,
/// and a scaled `i >> 2` a mask, whose bound is looser. Nothing at all may be
/// subtracted from a pointer to the stack.
static bool wouldBeRearranged(GetElementPtrInst &GEP, Repairer &R) {
  Value *Index = GEP.getOperand(1);
  if (!Index->getType()->isIntegerTy(64))
    return false;
  if (match(Index, m_Sub(m_ConstantInt(), m_Value())))
    return !R.Verifier.isConstantOnEachPath(Index) ||
           R.Kinds.getKind(&GEP) == PointerKind::Stack;
  return !GEP.getSourceElementType()->isIntegerTy(8) &&
         match(Index, m_LShr(m_Value(), m_ConstantInt())) &&
         !R.Verifier.isConstantOnEachPath(Index);
}

void bpf::keepOffsets(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
        GEP && GEP->getNumIndices() == 1 && wouldBeRearranged(*GEP, R)) {
      IRBuilder<> Builder(GEP);
      R.replace(GEP->getOperandUse(1),
                createPassthrough(Builder, GEP->getOperand(1)));
    }
}
