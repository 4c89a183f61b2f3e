//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowers a switch to comparisons.
//
//===----------------------------------------------------------------------===//

#include "Optimize/LowerSwitches.h"
#include "Expand/Queries.h"
#include "Support/Rewrites.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-lower-switches"
ALWAYS_ENABLED_STATISTIC(NumLowered, "Switches lowered");

static constexpr size_t LongestChain = 7;

namespace {
/// Consecutive cases with one destination.
struct Range {
  ConstantInt *Low, *High;
  BasicBlock *Target;
};

class SwitchLowerer {
public:
  SwitchLowerer(SwitchInst &Switch, unsigned Width)
      : Switch(Switch), Width(Width), Head(*Switch.getParent()),
        After(Head.getNextNode()), B(&Switch) {}
  void run();

private:
  Value *extend(Value *V) {
    return V->getType()->getIntegerBitWidth() < Width
               ? B.CreateIntCast(V, B.getIntNTy(Width), IsSigned)
               : V;
  }
  SmallVector<Range> findRanges();
  bool testBit(ArrayRef<Range> Ranges);
  void search(ArrayRef<Range> Ranges);
  void jumpIf(CmpInst::Predicate Predicate, ConstantInt *Bound,
              BasicBlock *Target);
  void addEdgeTo(BasicBlock *Target) {
    NewEdges[Target].push_back(B.GetInsertBlock());
  }
  BasicBlock *addBlock() {
    return BasicBlock::Create(B.getContext(), "", Head.getParent(), After);
  }

  SwitchInst &Switch;
  unsigned Width;
  BasicBlock &Head, *After;
  IRBuilder<> B;
  Value *Tested = nullptr;
  bool IsSigned = false;
  SmallDenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>, 8> NewEdges;
};
} // namespace

SmallVector<Range> SwitchLowerer::findRanges() {
  SmallVector<Range> Cases, Ranges;
  for (auto Case : Switch.cases())
    if (Case.getCaseSuccessor() != Switch.getDefaultDest()) {
      auto *Value = cast<ConstantInt>(extend(Case.getCaseValue()));
      Cases.push_back({Value, Value, Case.getCaseSuccessor()});
    }
  sort(Cases, [](auto &X, auto &Y) {
    return X.Low->getValue().ult(Y.Low->getValue());
  });
  for (const Range &Case : Cases)
    if (!Ranges.empty() && Ranges.back().Target == Case.Target &&
        Ranges.back().High->getValue() + 1 == Case.Low->getValue())
      Ranges.back().High = Case.High;
    else
      Ranges.push_back(Case);
  return Ranges;
}

void SwitchLowerer::jumpIf(CmpInst::Predicate Predicate, ConstantInt *Bound,
                           BasicBlock *Target) {
  BasicBlock *Next = addBlock();
  B.CreateCondBr(B.CreateICmp(Predicate, Tested, Bound), Target, Next);
  addEdgeTo(Target);
  B.SetInsertPoint(Next);
}

/// Whether another test may rely on which case of \p Switch was taken.
static bool isTestedElsewhere(SwitchInst &Switch) {
  Value *Origin = Switch.getCondition();
  while (isa<CastInst>(Origin))
    Origin = cast<CastInst>(Origin)->getOperand(0);
  return any_of(bpf::findDerived<CastInst, BinaryOperator, FreezeInst>(Origin),
                [&](const Value *Copy) {
                  return any_of(Copy->users(), [&](const User *U) {
                    return U != &Switch && isa<ICmpInst, SwitchInst>(U);
                  });
                });
}

/// Looks a byte up in a mask, if all cases have one destination. Each
/// comparison would be a path of its own.
bool SwitchLowerer::testBit(ArrayRef<Range> Ranges) {
  constexpr unsigned FewestTests = 4;
  unsigned Tests = 0;
  for (const Range &R : Ranges)
    Tests += 1 + (R.Low != R.High);
  Value *Byte = Switch.getCondition();
  if (Tests < FewestTests || !Byte->getType()->isIntegerTy(8) ||
      Ranges.back().High->getZExtValue() >= 64 ||
      !all_equal(map_range(
          Ranges, [](const Range &R) { return R.Target; })) ||
      bpf::mayNeedBounds(*Byte) || isTestedElsewhere(Switch))
    return false;
  APInt Mask(64, 0);
  for (const Range &R : Ranges)
    Mask.setBits(R.Low->getZExtValue(), R.High->getZExtValue() + 1);
  BasicBlock *Default = Switch.getDefaultDest(),
             *Target = Ranges.front().Target;
  jumpIf(CmpInst::ICMP_UGT, Ranges.back().High, Default);
  Value *Bit = B.CreateAnd(
      B.CreateLShr(B.getInt(Mask), B.CreateZExt(Tested, B.getInt64Ty())), 1);
  B.CreateCondBr(B.CreateIsNotNull(Bit), Target, Default);
  addEdgeTo(Target);
  addEdgeTo(Default);
  return true;
}

void SwitchLowerer::search(ArrayRef<Range> Ranges) {
  if (Ranges.size() > LongestChain) {
    size_t Half = Ranges.size() / 2;
    BasicBlock *Upper = addBlock();
    jumpIf(CmpInst::ICMP_UGE, Ranges[Half].Low, Upper);
    search(Ranges.take_front(Half));
    Upper->moveAfter(B.GetInsertBlock());
    B.SetInsertPoint(Upper);
    return search(Ranges.drop_front(Half));
  }

  BasicBlock *Default = Switch.getDefaultDest();
  // Everything below this has been sent on its way.
  APInt Lowest = APInt::getZero(Tested->getType()->getIntegerBitWidth());
  for (const Range &R : Ranges) {
    if (&R == &Ranges.back() && Switch.defaultDestUnreachable()) {
      Default = R.Target;
    } else if (R.Low == R.High) {
      jumpIf(CmpInst::ICMP_EQ, R.Low, R.Target);
    } else if (R.Low->getValue() != Lowest &&
               R.Low->getValue() + 1 == R.High->getValue()) {
      jumpIf(CmpInst::ICMP_EQ, R.Low, R.Target);
      jumpIf(CmpInst::ICMP_EQ, R.High, R.Target);
    } else {
      if (R.Low->getValue() != Lowest)
        jumpIf(CmpInst::ICMP_ULT, R.Low, Default);
      jumpIf(CmpInst::ICMP_ULE, R.High, R.Target);
      Lowest = R.High->getValue() + 1;
    }
  }
  B.CreateBr(Default);
  addEdgeTo(Default);
}

/// For `switch (bpf_ntohs(x))`, swaps the bytes of the cases instead.
static void swapCases(SwitchInst &Switch) {
  Value *Unswapped = nullptr, *Swap = Switch.getCondition();
  if (!match(Swap, m_OneUse(m_BSwap(m_Value(Unswapped)))))
    return;
  for (auto Case : Switch.cases())
    Case.setValue(ConstantInt::get(Switch.getContext(),
                                   Case.getCaseValue()->getValue().byteSwap()));
  Switch.setCondition(Unswapped);
  RecursivelyDeleteTriviallyDeadInstructions(Swap);
}

/// Extended with zeros, a negative `int` would not fit in an immediate. No such
/// case gives a bound that an access could need.
static bool testsErrorCodes(SwitchInst &Switch) {
  return Switch.getCondition()->getType()->isIntegerTy(32) &&
         all_of(Switch.cases(), [](auto Case) {
           return Case.getCaseValue()->getValue().isNonPositive();
         });
}

void SwitchLowerer::run() {
  // Longer switches may have ranges, which that would break up.
  if (Switch.getNumCases() <= LongestChain)
    swapCases(Switch);
  // One extension serves every comparison.
  IsSigned = testsErrorCodes(Switch);
  Tested = extend(Switch.getCondition());
  BasicBlock *First = addBlock();
  B.CreateBr(First);
  B.SetInsertPoint(First);
  if (SmallVector<Range> Ranges = findRanges(); !testBit(Ranges))
    search(Ranges);

  SmallSetVector<BasicBlock *, 8> Targets(from_range, successors(&Switch));
  for (BasicBlock *Target : Targets)
    for (PHINode &PHI : Target->phis()) {
      Value *Input = PHI.getIncomingValueForBlock(&Head);
      PHI.removeIncomingValueIf(
          [&](unsigned I) { return PHI.getIncomingBlock(I) == &Head; },
          /*DeletePHIIfEmpty=*/false);
      for (BasicBlock *From : NewEdges[Target])
        PHI.addIncoming(Input, From);
    }
  Switch.eraseFromParent();
  MergeBlockIntoPredecessor(First);
}

PreservedAnalyses bpf::LowerSwitchesPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  SmallVector<SwitchInst *> Switches;
  for (BasicBlock &BB : F)
    if (auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
        Switch && Switch->getNumCases() < MinTableEntries)
      Switches.push_back(Switch);
  for (SwitchInst *Switch : Switches) {
    bpf::noteRewrite(NumLowered, *Switch);
    SwitchLowerer(*Switch, Width).run();
  }
  return Switches.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::none();
}
