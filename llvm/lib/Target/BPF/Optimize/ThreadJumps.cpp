//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sends a path past the tests whose outcome it has settled.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ThreadJumps.h"
#include "Repair/Repairs.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-thread-jumps"
ALWAYS_ENABLED_STATISTIC(NumThreaded, "Blocks that a path goes past");
ALWAYS_ENABLED_STATISTIC(NumUnfolded, "Selections made branches");

using Blocks = SmallPtrSetImpl<const BasicBlock *>;

/// Bounds the search ahead of each edge, and behind it.
static constexpr unsigned MostBlocks = 8;

namespace {
/// What is known on the way from one edge through blocks that only test.
class Path {
public:
  Path(BasicBlock &From, BasicBlock &To, const Blocks &Headers);

  /// Gives a constant to each PHI that takes the last test's result.
  bool settleFlags();
  /// The blocks from the edge's end to where the last settled test leads, or
  /// none.
  SmallVector<BasicBlock *, 4> follow();
  /// Leads the edge straight to the last of these.
  void shorten(ArrayRef<BasicBlock *> Way);

private:
  Value *get(Value *V) const { return Values.lookup_or(V, V); }
  Value *evaluate(Instruction &I) const;
  bool enter(BasicBlock &BB, const BasicBlock &Before);

  BasicBlock &From, &To;
  const Blocks &Headers;
  SmallDenseMap<Value *, Value *, 8> Values;
  /// The last test before the edge, and how it came out.
  ICmpInst *Test = nullptr;
  bool Held = false;
};
} // namespace

Path::Path(BasicBlock &From, BasicBlock &To, const Blocks &Headers)
    : From(From), To(To), Headers(Headers) {
  BasicBlock *Before = &From, *After = &To;
  for (unsigned Count = 0; Before && Count != MostBlocks; ++Count) {
    Value *Cond;
    BasicBlock *IfTrue, *IfFalse;
    if (match(Before->getTerminator(), m_Br(m_Value(Cond), IfTrue, IfFalse))) {
      if (IfTrue == IfFalse || isa<Constant>(Cond))
        return;
      Held = IfTrue == After;
      Test = dyn_cast<ICmpInst>(Cond);
      Values[Cond] = ConstantInt::getBool(Cond->getType(), Held);
      return;
    }
    After = std::exchange(Before, Before->getSinglePredecessor());
  }
}

/// Null unless \p I is a constant on this path.
Value *Path::evaluate(Instruction &I) const {
  if (!isa<ICmpInst, CastInst, BinaryOperator>(I))
    return nullptr;
  SmallVector<Constant *, 2> Operands;
  for (Value *Operand : I.operands())
    if (isa<ConstantInt, ConstantPointerNull>(get(Operand)))
      Operands.push_back(cast<Constant>(get(Operand)));
  if (Operands.size() == I.getNumOperands())
    return dyn_cast_or_null<ConstantInt>(
        ConstantFoldInstOperands(&I, Operands, I.getDataLayout()));

  auto *Compare = dyn_cast<ICmpInst>(&I);
  if (!Compare || !Test || get(I.getOperand(0)) != Test->getOperand(0))
    return nullptr;
  // Any other test may teach the verifier something, even if it is implied.
  auto IsRepeated = [&](CmpInst::Predicate Predicate) {
    const APInt *Old, *New;
    if (match(Test->getOperand(1), m_APInt(Old)) &&
        match(I.getOperand(1), m_APInt(New)))
      return Test->isSigned() == Compare->isSigned() &&
             Test->isEquality() == Compare->isEquality() &&
             ConstantRange::makeExactICmpRegion(Predicate, *Old) ==
                 ConstantRange::makeExactICmpRegion(Compare->getPredicate(),
                                                    *New);
    return Predicate == Compare->getPredicate() &&
           get(I.getOperand(1)) == Test->getOperand(1);
  };
  if (IsRepeated(Test->getPredicate()))
    return ConstantInt::getBool(I.getType(), Held);
  if (IsRepeated(Test->getInversePredicate()))
    return ConstantInt::getBool(I.getType(), !Held);
  return nullptr;
}

bool Path::settleFlags() {
  bool Changed = false;
  for (PHINode &PHI : To.phis())
    if (Value *Outcome =
            PHI.getType()->isIntegerTy(1)
                ? Values.lookup(PHI.getIncomingValueForBlock(&From))
                : nullptr) {
      PHI.setIncomingValueForBlock(&From, Outcome);
      Changed = true;
    }
  return Changed;
}

/// Returns false if \p BB has anything left to do on this path.
bool Path::enter(BasicBlock &BB, const BasicBlock &Before) {
  // Going past its header would give a loop a second entry.
  if (Headers.contains(&BB) || BB.hasAddressTaken() ||
      !isa<BranchInst>(BB.getTerminator()))
    return false;
  for (Instruction &I : drop_end(BB)) {
    if (I.isLifetimeStartOrEnd())
      continue;
    auto *PHI = dyn_cast<PHINode>(&I);
    Value *Result =
        PHI ? get(PHI->getIncomingValueForBlock(&Before)) : evaluate(I);
    if (!Result)
      return false;
    Values[&I] = Result;
  }
  return true;
}

SmallVector<BasicBlock *, 4> Path::follow() {
  SmallVector<BasicBlock *, 4> Way = {&To};
  size_t Settled = 0;
  for (BasicBlock *Before = &From;
       Way.size() != MostBlocks && enter(*Way.back(), *Before);) {
    Before = Way.back();
    auto *Branch = cast<BranchInst>(Before->getTerminator());
    auto *Outcome = Branch->isConditional()
                        ? dyn_cast<ConstantInt>(get(Branch->getCondition()))
                        : nullptr;
    if (Branch->isConditional() && !Outcome)
      break;
    Way.push_back(Branch->getSuccessor(Outcome && Outcome->isZero()));
    if (Headers.contains(Way.back()))
      break;
    if (Outcome)
      Settled = Way.size();
  }
  Way.truncate(Settled);
  return Way;
}

void Path::shorten(ArrayRef<BasicBlock *> Way) {
  BasicBlock *Shortcut = BasicBlock::Create(To.getContext(), "", To.getParent(),
                                            From.getNextNode());
  BranchInst *Jump = BranchInst::Create(Way.back(), Shortcut);
  Jump->setDebugLoc(From.getTerminator()->getDebugLoc());
  for (PHINode &PHI : Way.back()->phis())
    PHI.addIncoming(get(PHI.getIncomingValueForBlock(Way.drop_back().back())),
                    Shortcut);
  To.removePredecessor(&From, /*KeepOneInputPHIs=*/true);
  From.getTerminator()->replaceSuccessorWith(&To, Shortcut);

  // The new PHIs may go into these blocks too.
  SmallVector<Instruction *> Passed;
  for (BasicBlock *BB : Way.drop_back()) {
    noteRewrite(NumThreaded, BB->back());
    append_range(Passed, make_pointer_range(drop_end(*BB)));
  }
  for (Instruction *I : Passed) {
    if (I->isLifetimeStartOrEnd()) {
      I->clone()->insertBefore(Jump->getIterator());
      continue;
    }
    SSAUpdater Updater;
    Updater.Initialize(I->getType(), I->getName());
    Updater.AddAvailableValue(I->getParent(), I);
    Updater.AddAvailableValue(Shortcut, get(I));
    for (Use *U : to_vector(make_pointer_range(I->uses())))
      if (auto *User = cast<Instruction>(U->getUser());
          isa<PHINode>(User) || User->getParent() != I->getParent())
        Updater.RewriteUse(*U);
    Updater.UpdateDebugValues(I);
  }
}

/// Whether a branch compares \p V with a constant, perhaps after some joins.
static bool isTested(const Value &V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 3, MostUses = 8;
  return !V.hasNUsesOrMore(MostUses) && any_of(V.users(), [&](const User *U) {
    if (isa<PHINode>(U))
      return Depth != Deepest && isTested(*U, Depth + 1);
    return match(U, m_ICmp(m_Value(), m_Constant())) &&
           is_contained(U->users(), &cast<Instruction>(U)->getParent()->back());
  });
}

/// A selection is a branch in the end. Made one now, as late in its block as it
/// can be, its arms may go their own ways.
static bool unfold(SelectInst &Select) {
  constexpr unsigned Lookahead = 16;
  Value *Cond = Select.getCondition();
  BasicBlock *BB = Select.getParent();
  // Selections with one condition share a branch.
  if (!Cond->getType()->isIntegerTy(1) || isa<Constant>(Cond) ||
      Cond->hasNUsesOrMore(Lookahead) ||
      any_of(Cond->users(), [&](const User *U) {
        return U != &Select && !isa<BranchInst>(U) &&
               cast<Instruction>(U)->getParent() == BB;
      }))
    return false;
  if (!is_contained(Cond->users(), BB->getTerminator()) &&
      !(any_of(Select.operands(), IsaPred<ConstantInt, ConstantPointerNull>) &&
        isTested(Select)))
    return false;
  auto Rest = make_range(std::next(Select.getIterator()), BB->end());
  if (hasNItemsOrMore(Rest, Lookahead))
    return false;
  auto Place = find_if(Rest, [&](Instruction &I) {
    return I.isTerminator() || is_contained(I.operands(), &Select) ||
           (isa<CallBase>(I) && !I.isLifetimeStartOrEnd());
  });
  if (!all_of(drop_end(make_range(Place, BB->end())), [](Instruction &I) {
        return isa<ICmpInst>(I) || I.isLifetimeStartOrEnd();
      }))
    return false;

  noteRewrite(NumUnfolded, Select);
  Select.moveBefore(Place);
  convertToBranches(Select);
  return true;
}

/// Returns false if a loop has several entries.
static bool findHeaders(Function &F, Blocks &Headers) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  if (BackEdges.empty())
    return true;
  Headers.insert_range(make_second_range(BackEdges));
  DominatorTree Dominators(F);
  return all_of(BackEdges, [&](auto Edge) {
    return Dominators.dominates(Edge.second, Edge.first);
  });
}

/// Many of the PHIs are left with one value, or without a use.
static void removeIdlePHIs(BasicBlock &BB) {
  for (PHINode &PHI : make_early_inc_range(BB.phis()))
    if (Value *Only = PHI.hasConstantValue()) {
      PHI.replaceAllUsesWith(Only);
      PHI.eraseFromParent();
    }
  DeleteDeadPHIs(&BB);
}

PreservedAnalyses ThreadJumpsPass::run(Function &F, FunctionAnalysisManager &) {
  SmallPtrSet<const BasicBlock *, 8> Headers;
  if (!findHeaders(F, Headers))
    return PreservedAnalyses::all();
  bool Changed = EliminateUnreachableBlocks(F);
  SmallVector<SelectInst *> Selects;
  for (Instruction &I : instructions(F))
    if (auto *Select = dyn_cast<SelectInst>(&I))
      Selects.push_back(Select);
  for (SelectInst *Select : Selects)
    Changed |= unfold(*Select);

  auto Pending = to_vector(post_order(&F));
  while (!Pending.empty()) {
    BasicBlock *From = Pending.pop_back_val();
    auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    if (!Branch || (pred_empty(From) && !From->isEntryBlock()) ||
        (Branch->isConditional() && all_equal(Branch->successors())))
      continue;
    for (unsigned Side : seq(Branch->getNumSuccessors())) {
      Path Edge(*From, *Branch->getSuccessor(Side), Headers);
      Changed |= Edge.settleFlags();
      if (auto Way = Edge.follow(); !Way.empty()) {
        Edge.shorten(Way);
        Pending.push_back(Branch->getSuccessor(Side));
        Changed = true;
      }
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  EliminateUnreachableBlocks(F);
  for (BasicBlock *BB : post_order(&F))
    removeIdlePHIs(*BB);
  // One of those may have stood between a flag and its test.
  for (BasicBlock &BB : F)
    if (isa<BranchInst>(BB.getTerminator()))
      for (BasicBlock *To : successors(&BB))
        Path(BB, *To, Headers).settleFlags();
  return PreservedAnalyses::none();
}
