//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Drops the cases of a number with which no path arrives.
//
//===----------------------------------------------------------------------===//

#include "Optimize/DropExcludedCases.h"
#include "Expand/Queries.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-drop-excluded-cases"
ALWAYS_ENABLED_STATISTIC(NumDropped, "Cases that no path arrives with");

/// The number that \p End compares with constants, or null.
static Value *getTested(Instruction &End) {
  Value *Tested = nullptr;
  if (auto *Switch = dyn_cast<SwitchInst>(&End))
    Tested = Switch->getCondition();
  else if (!match(&End, m_Br(m_ICmp(m_Value(Tested), m_ConstantInt()),
                             m_BasicBlock(), m_BasicBlock())))
    return nullptr;
  return isa<Constant>(Tested) ? nullptr : Tested;
}

static ICmpInst &getCompare(Instruction &Branch) {
  return cast<ICmpInst>(*cast<BranchInst>(Branch).getCondition());
}

/// The numbers for which \p Test has a way of their own.
static SmallVector<ConstantInt *> getCases(Instruction &Test) {
  if (auto *Switch = dyn_cast<SwitchInst>(&Test))
    return SmallVector<ConstantInt *>(map_range(
        Switch->cases(), [](auto Case) { return Case.getCaseValue(); }));
  auto *Case = cast<ConstantInt>(getCompare(Test).getOperand(1));
  if (!getCompare(Test).isEquality())
    return {};
  return {Case};
}

static BasicBlock *getDestination(Instruction &Test, ConstantInt *Case) {
  if (auto *Switch = dyn_cast<SwitchInst>(&Test))
    return Switch->findCaseValue(Case)->getCaseSuccessor();
  ICmpInst &Compare = getCompare(Test);
  return Test.getSuccessor(!ICmpInst::compare(
      Case->getValue(), cast<ConstantInt>(Compare.getOperand(1))->getValue(),
      Compare.getPredicate()));
}

namespace {
/// Which of its cases one number can be in each block on the way to its tests.
class Arrivals {
public:
  Arrivals(Value &Tested, ArrayRef<Instruction *> Tests);

  bool isExcluded(ConstantInt *Case, Instruction &Test) const {
    return !Possible.find(Test.getParent())
                ->second[find(Cases, Case) - Cases.begin()];
  }

private:
  SmallSetVector<ConstantInt *, 16> Cases;
  DenseMap<BasicBlock *, SmallBitVector> Possible;
};
} // namespace

Arrivals::Arrivals(Value &Tested, ArrayRef<Instruction *> Tests) {
  auto *Definition = dyn_cast<Instruction>(&Tested);
  BasicBlock *Start = Definition ? Definition->getParent()
                                 : &Tests[0]->getFunction()->getEntryBlock();
  SmallVector<BasicBlock *> Worklist;
  for (Instruction *Test : Tests) {
    Cases.insert_range(getCases(*Test));
    Worklist.push_back(Test->getParent());
  }
  while (!Worklist.empty())
    if (BasicBlock *BB = Worklist.pop_back_val();
        Possible.try_emplace(BB, Cases.size()).second && BB != Start)
      append_range(Worklist, predecessors(BB));

  auto Arrive = [&](BasicBlock *BB, const SmallBitVector &With) {
    if (auto It = Possible.find(BB);
        It != Possible.end() && With.test(It->second)) {
      It->second |= With;
      Worklist.push_back(BB);
    }
  };
  Arrive(Start, SmallBitVector(Cases.size(), true));
  while (!Worklist.empty()) {
    BasicBlock *BB = Worklist.pop_back_val();
    SmallBitVector Here = Possible[BB];
    if (getTested(BB->back()) != &Tested) {
      for (BasicBlock *Next : successors(BB))
        Arrive(Next, Here);
      continue;
    }
    for (unsigned Index : Here.set_bits())
      Arrive(getDestination(BB->back(), Cases[Index]),
             SmallBitVector(Cases.size()).set(Index));
  }
}

static void drop(ConstantInt *Case, Instruction &Test) {
  noteRewrite(NumDropped, Test);
  if (auto *Switch = dyn_cast<SwitchInst>(&Test)) {
    getDestination(Test, Case)
        ->removePredecessor(Test.getParent(), /*KeepOneInputPHIs=*/true);
    SwitchInstProfUpdateWrapper(*Switch).removeCase(
        Switch->findCaseValue(Case));
    return;
  }
  cast<BranchInst>(Test).setCondition(ConstantInt::getBool(
      Test.getContext(), getCompare(Test).getPredicate() == CmpInst::ICMP_NE));
}

PreservedAnalyses DropExcludedCasesPass::run(Function &F,
                                             FunctionAnalysisManager &) {
  // Bounds the time that a function with very many cases takes.
  constexpr unsigned MostCases = 256;
  MapVector<Value *, SmallVector<Instruction *, 2>> TestsOf;
  for (BasicBlock &BB : F)
    if (Value *Tested = getTested(BB.back()))
      TestsOf[Tested].push_back(&BB.back());

  SmallVector<std::pair<ConstantInt *, Instruction *>> Excluded;
  for (auto &[Tested, Tests] : TestsOf) {
    size_t NumCases = 0;
    for (Instruction *Test : Tests)
      NumCases += getCases(*Test).size();
    if (Tests.size() < 2 || !NumCases || NumCases > MostCases)
      continue;
    Arrivals Paths(*Tested, Tests);
    size_t Before = Excluded.size();
    for (Instruction *Test : Tests)
      for (ConstantInt *Case : getCases(*Test))
        if (Paths.isExcluded(Case, *Test))
          Excluded.emplace_back(Case, Test);
    // Where a case is the last value of a range, the verifier shortens that.
    if (Excluded.size() != Before && mayNeedBounds(*Tested))
      Excluded.truncate(Before);
  }
  if (Excluded.empty())
    return PreservedAnalyses::all();
  for (auto [Case, Test] : Excluded)
    drop(Case, *Test);
  for (Instruction *Test : SmallSetVector<Instruction *, 8>(
           from_range, make_second_range(Excluded)))
    ConstantFoldTerminator(Test->getParent(), /*DeleteDeadConditions=*/true);
  EliminateUnreachableBlocks(F);
  return PreservedAnalyses::none();
}
