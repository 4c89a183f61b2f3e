//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LICM turns `i < a && i < b` into `i < min(a, b)`. If the verifier knows a
// bound for only one of the two, it can lose that bound in the minimum.
//
//===----------------------------------------------------------------------===//

#include "Repair/Barriers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

/// Returns the minimum or maximum that \p V is, or is an extension of, if it
/// orders values as a comparison of that signedness does.
static MinMaxIntrinsic *matchLimit(Value *V, bool IsSigned) {
  auto *Extension = isa<ZExtInst, SExtInst>(V) ? cast<CastInst>(V) : nullptr;
  auto *Limit =
      dyn_cast<MinMaxIntrinsic>(Extension ? Extension->getOperand(0) : V);
  if (!Limit)
    return nullptr;
  // Zero extension keeps unsigned order and makes it signed order too; sign
  // extension keeps each order as it is.
  bool KeepsOrder =
      isa<ZExtInst>(V) ? !Limit->isSigned() : Limit->isSigned() == IsSigned;
  return KeepsOrder ? Limit : nullptr;
}

static bool splitCompare(ICmpInst &Compare, unsigned LimitIndex,
                         const Loop &L) {
  Value *Operand = Compare.getOperand(LimitIndex);
  Value *Other = Compare.getOperand(1 - LimitIndex);
  MinMaxIntrinsic *Limit = matchLimit(Operand, Compare.isSigned());
  if (!Limit || L.contains(Limit))
    return false;

  // The verifier keeps a constant bound, and other uses may rely on the test.
  if (isa<Constant>(Limit->getRHS()) &&
      !(Limit->hasOneUse() && Operand->hasOneUse()))
    return false;

  CmpInst::Predicate Predicate =
      LimitIndex ? Compare.getPredicate() : Compare.getSwappedPredicate();
  IRBuilder<> Builder(&Compare);
  auto CompareWith = [&](Value *Bound) {
    if (auto *Extension = dyn_cast<CastInst>(Operand))
      Bound = IRBuilder<>(Extension).CreateCast(Extension->getOpcode(), Bound,
                                                Operand->getType());
    return Builder.CreateICmp(Predicate, Other, Bound);
  };
  Value *First = CompareWith(Limit->getLHS());
  Value *Second = CompareWith(Limit->getRHS());
  bool NeedsBoth = ICmpInst::isLT(CmpInst::getStrictPredicate(Predicate)) ==
                   ICmpInst::isLT(Limit->getPredicate());
  Compare.replaceAllUsesWith(NeedsBoth
                                 ? Builder.CreateLogicalAnd(First, Second)
                                 : Builder.CreateLogicalOr(First, Second));
  RecursivelyDeleteTriviallyDeadInstructions(&Compare);
  return true;
}

PreservedAnalyses SplitMinMaxPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<WeakVH, unsigned>> Candidates;
  for (Instruction &I : instructions(F))
    if (auto *Compare = dyn_cast<ICmpInst>(&I);
        Compare && Compare->isRelational())
      for (unsigned Index : {1, 0})
        if (matchLimit(Compare->getOperand(Index), Compare->isSigned()))
          Candidates.emplace_back(Compare, Index);

  bool Changed = false;
  for (auto &[Handle, Index] : Candidates)
    if (auto *Compare = cast_or_null<ICmpInst>(Handle))
      if (const Loop *L =
              FAM.getResult<LoopAnalysis>(F).getLoopFor(Compare->getParent()))
        Changed |= splitCompare(*Compare, Index, *L);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
