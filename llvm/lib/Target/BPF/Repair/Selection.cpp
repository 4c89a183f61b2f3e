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

void bpf::keepPointerComparisons(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy())
      keepAsJump(cast<ICmpInst>(I), R);
}

/// `p + (24 - i)` would become `(p - i) + 24`, whose variable part is negative,
/// and a scaled `i >> 2` a mask, whose bound is looser.
static bool wouldBeRearranged(GetElementPtrInst &GEP, Repairer &R) {
  Value *Index = GEP.getOperand(1);
  bool IsScaled = !GEP.getSourceElementType()->isIntegerTy(8);
  return Index->getType()->isIntegerTy(64) &&
         (match(Index, m_Sub(m_ConstantInt(), m_Value())) ||
          (IsScaled && match(Index, m_LShr(m_Value(), m_ConstantInt())))) &&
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
