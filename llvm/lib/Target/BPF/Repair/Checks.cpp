//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer prefers forms of a check that the verifier learns nothing from.
// Where a bound is lacking, this puts them back in forms that cost no more.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxSliceSize = 32, MaxUsers = 32;

/// Adds the integers that the bounds of \p Needed come from.
static void findSlice(Value *Needed, SetVector<Value *> &Slice) {
  size_t Start = Slice.size();
  auto Add = [&](Value *V) {
    if (isa<Instruction, Argument>(V) && V->getType()->isIntegerTy() &&
        !V->getType()->isIntegerTy(1) && !V->hasNUsesOrMore(MaxUsers) &&
        Slice.size() - Start < MaxSliceSize)
      Slice.insert(V);
  };
  Add(Needed);
  for (size_t Next = Start; Next != Slice.size(); ++Next) {
    Value *V = Slice[Next];
    if (isa<BinaryOperator, CastInst, PHINode, SelectInst, IntrinsicInst>(V))
      for (Value *Operand : cast<Instruction>(V)->operand_values())
        Add(Operand);
    for (User *U : V->users())
      if (isa<TruncInst, ZExtInst, FreezeInst>(U))
        Add(U);
      else if (std::optional<Comparison> C = matchComparison(U))
        Add(C->LHS == V ? C->RHS : C->LHS);
  }
}

/// Linux 6.1 learns nothing from `x != 0`, but it does from `x > 0`. The same
/// goes for any constant at an end of what is known of x.
static void orderEquality(ICmpInst &Compare, Repairer &R) {
  Value *X = Compare.getOperand(0);
  auto *C = dyn_cast<ConstantInt>(Compare.getOperand(1));
  if (!C || !Compare.isEquality() || R.Verifier.isConstantOnEachPath(X))
    return;
  // A pointer that may be null is told from null only by an equality.
  if (X->getType()->isIntegerTy(64) && isa<PtrToIntInst>(X))
    return;
  ConstantRange Known = R.Truth.getRange(X, {Compare.getParent()});
  CmpInst::Predicate Differs;
  if (C->isZero() || C->getValue() == Known.getUnsignedMin())
    Differs = CmpInst::ICMP_UGT;
  else if (C->getValue() == Known.getSignedMin())
    Differs = CmpInst::ICMP_SGT;
  else if (C->getValue() == Known.getUnsignedMax())
    Differs = CmpInst::ICMP_ULT;
  else
    return;
  IRBuilder<> Builder(&Compare);
  R.remark(Compare, "OrderedEquality",
           "made a test of equality an ordered one, which bounds its operand");
  R.replace(Compare,
            createExactCompare(Builder,
                               Compare.getPredicate() == CmpInst::ICMP_NE
                                   ? Differs
                                   : CmpInst::getInversePredicate(Differs),
                               X, C));
}

/// A branch on `x - 5 <u 16` bounds only the difference. Makes it two branches
/// on x.
static void unfoldRangeCheck(ICmpInst &Compare, Repairer &R) {
  Value *X;
  const APInt *Offset, *Limit;
  auto *Branch =
      Compare.hasOneUse() ? dyn_cast<BranchInst>(Compare.user_back()) : nullptr;
  if (!Branch || Branch->getSuccessor(0) == Branch->getSuccessor(1) ||
      !match(&Compare,
             m_ICmp(m_Add(m_Value(X), m_APInt(Offset)), m_APInt(Limit))))
    return;
  ConstantRange Inside =
      ConstantRange::makeExactICmpRegion(Compare.getPredicate(), *Limit)
          .subtract(*Offset);
  bool PassesIfTrue = Inside.isSizeStrictlySmallerThan(Inside.inverse());
  if (!PassesIfTrue)
    Inside = Inside.inverse();
  bool IsSigned = Inside.isWrappedSet();
  if (Inside.isEmptySet() || (IsSigned && Inside.isSignWrappedSet()))
    return;

  R.remark(Compare, "UnfoldedRangeCheck",
           "tested both ends of a range on the value itself");
  BasicBlock *First = Branch->getParent();
  BasicBlock *Pass = Branch->getSuccessor(!PassesIfTrue);
  BasicBlock *Fail = Branch->getSuccessor(PassesIfTrue);
  BasicBlock *Second = First->splitBasicBlock(Branch);
  for (PHINode &Phi : Fail->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Second), First);
  auto Test = [&](Instruction *Old, CmpInst::Predicate Fails, const APInt &End,
                  BasicBlock *Next) {
    IRBuilder<> Builder(Old);
    Builder.SetCurrentDebugLocation(Compare.getDebugLoc());
    Builder.CreateCondBr(
        createExactCompare(
            Builder, IsSigned ? ICmpInst::getSignedPredicate(Fails) : Fails, X,
            Builder.getInt(End)),
        Fail, Next);
    Old->eraseFromParent();
  };
  Test(First->getTerminator(), CmpInst::ICMP_UGT, Inside.getUpper() - 1,
       Second);
  Test(Branch, CmpInst::ICMP_ULT, Inside.getLower(), Pass);
  R.retire(&Compare);
}

static bool isFromLoader(const Value *V) {
  return isRelocationLoad(V) || isFrozen(getLoadStorePointerOperand(V));
}

bool bpf::isLimitedByLoader(Value *V) {
  SetVector<Value *> Slice;
  findSlice(V, Slice);
  return any_of(Slice, [](Value *Limit) {
    return isFromLoader(Limit) &&
           any_of(findDerived<CastInst>(Limit), [](const Value *Copy) {
             return any_of(Copy->users(), IsaPred<ICmpInst, MinMaxIntrinsic>);
           });
  });
}

void bpf::restateChecks(Function &F, ArrayRef<Value *> Needed, Repairer &R) {
  SetVector<Value *> Slice;
  for (Value *V : Needed)
    findSlice(V, Slice);
  for (Value *V : Slice)
    rejoinTruncations(V, R);
  // A truncation that has moved may have lost its promises.
  R.Truth.forget(F);
  R.Verifier.forget(F);

  SmallSetVector<ICmpInst *, 8> Direct, Folded;
  for (Value *V : Slice)
    for (User *U : V->users()) {
      if (auto *Compare = dyn_cast<ICmpInst>(U))
        Direct.insert(Compare);
      else if (match(U, m_OneUse(m_Add(m_Specific(V), m_ConstantInt()))))
        if (auto *Compare = dyn_cast<ICmpInst>(U->user_back()))
          Folded.insert(Compare);
    }
  for (ICmpInst *Compare : Direct)
    orderEquality(*Compare, R);
  // This changes the blocks, so it comes after all that asks for ranges.
  for (ICmpInst *Compare : Folded)
    if (Compare->isRelational())
      unfoldRangeCheck(*Compare, R);
  // Only one operand of a comparison gets its turn, and a setting needs none.
  for (Value *V : Slice)
    if (!V->use_empty() && !isFromLoader(V))
      extendOnce(V, R);
}

/// Whether \p V may be a difference that the verifier takes to lie on either
/// side of zero.
static bool mayStraddleZero(Value *V, Repairer &R, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 5;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->getType()->isIntegerTy() || Depth == MaxDepth ||
      R.Verifier.isConstantOnEachPath(I))
    return false;
  if (match(I, m_Sub(m_Value(), m_Value())) ||
      match(I, m_Add(m_Value(), m_Negative())))
    return !R.Verifier.getRange(I, {I->getParent()}).isAllNonNegative();
  if (Value *Source = getCopiedValue(I))
    return mayStraddleZero(Source, R, Depth);
  return isa<PHINode, SelectInst, MinMaxIntrinsic, CastInst>(I) &&
         any_of(I->operand_values(), [&](Value *Operand) {
           return mayStraddleZero(Operand, R, Depth + 1);
         });
}

/// Linux 7.3 keeps one range, which may wrap round. It cannot cut zero out of
/// the middle of that, so `x != 0` counts only once x has an upper bound.
void bpf::repeatNonZeroTests(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    for (SizeArgument Size : getSizeArguments(*Call)) {
      Use &Length = Call->getArgOperandUse(Size.Index);
      if (Size.MayBeZero || !mayStraddleZero(Length, R) ||
          R.Truth.getRange(Length, {I.getParent()}).getUnsignedMin().isZero())
        continue;
      R.remark(I, "NonZeroRepeated",
               "showed the verifier again that the size is not zero");
      IRBuilder<> Builder(Call);
      R.replace(Length, createClamp(Builder, Length, CmpInst::ICMP_ULT, 1));
    }
  }
}
