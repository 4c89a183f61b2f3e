//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection cannot tell pointers from other integers, and would
// compute the result of comparing them by arithmetic that the verifier forbids.
//
//===----------------------------------------------------------------------===//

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
