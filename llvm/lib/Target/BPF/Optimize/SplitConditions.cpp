//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns combined conditions into chains of jumps.
//
//===----------------------------------------------------------------------===//

#include "Optimize/SplitConditions.h"
#include "Expand/Queries.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-split-conditions"
ALWAYS_ENABLED_STATISTIC(NumSplit, "Conditions split");
ALWAYS_ENABLED_STATISTIC(NumFlags, "Shared conditions kept as flags");

/// Each user of a shared condition of so many parts repeats its jumps.
static constexpr unsigned MostRepeated = 3;

/// Counts the jumps that testing \p Cond takes, up to \p Most.
static unsigned countLeaves(Value *Cond, unsigned Most) {
  Value *A = nullptr, *B = nullptr;
  if (match(Cond, m_Not(m_Value(A))))
    Cond = A;
  if (Most < 2 || !match(Cond, m_LogicalOp(m_Value(A), m_Value(B))) ||
      bpf::isCarriedFlag(*Cond))
    return 1;
  unsigned First = countLeaves(A, Most - 1);
  return First + countLeaves(B, Most - First);
}

static bool isWorthSplitting(Value *Cond) {
  if (!Cond->getType()->isIntegerTy(1) || !isa<Instruction>(Cond))
    return false;
  unsigned Leaves = countLeaves(Cond, MostRepeated + 1);
  return Leaves > 1 && (Cond->hasOneUse() || Leaves <= MostRepeated);
}

/// Replaces \p I, which is \p IfTrue or \p IfFalse, with a PHI.
static BranchInst *branchOn(Instruction &I, Value *Cond, Value *IfTrue,
                            Value *IfFalse) {
  BasicBlock *Head = I.getParent();
  Instruction *Then = SplitBlockAndInsertIfThen(Cond, &I, false);
  PHINode *PHI = PHINode::Create(I.getType(), 2);
  PHI->addIncoming(IfTrue, Then->getParent());
  PHI->addIncoming(IfFalse, Head);
  ReplaceInstWithInst(&I, PHI);
  return cast<BranchInst>(Head->getTerminator());
}

/// Whether \p Part of a condition stays a flag. Jumps for each path through
/// shared parts would be exponentially many.
static bool isLargeAndShared(Value *Part) {
  constexpr unsigned MostLeaves = 8;
  Value *Negated = Part;
  match(Part, m_Not(m_Value(Negated)));
  return (!Part->hasOneUse() || !Negated->hasOneUse()) &&
         countLeaves(Part, MostLeaves + 1) > MostLeaves;
}

static void splitBranch(BranchInst &Whole) {
  SmallVector<BranchInst *> Worklist = {&Whole};
  Value *Combined = Whole.getCondition();
  while (!Worklist.empty()) {
    BranchInst &First = *Worklist.pop_back_val();
    Value *A = nullptr, *B = nullptr;
    if (match(First.getCondition(), m_Not(m_Value(A)))) {
      First.setCondition(A);
      First.swapSuccessors();
    }
    if (!match(First.getCondition(), m_LogicalOp(m_Value(A), m_Value(B))) ||
        bpf::isCarriedFlag(*First.getCondition()))
      continue;

    bool SplitsA = !isLargeAndShared(A), SplitsB = !isLargeAndShared(B);
    // The way that `A` alone does not decide leads to a test of `B`.
    unsigned Undecided = match(First.getCondition(), m_LogicalAnd()) ? 0 : 1;
    BasicBlock *Head = First.getParent();
    BasicBlock *Rest = BasicBlock::Create(
        Head->getContext(), "", Head->getParent(), Head->getNextNode());
    auto *Second = cast<BranchInst>(First.clone());
    Second->insertInto(Rest, Rest->end());
    Second->setCondition(B);
    First.getSuccessor(Undecided)->replacePhiUsesWith(Head, Rest);
    for (PHINode &PHI : First.getSuccessor(1 - Undecided)->phis())
      PHI.addIncoming(PHI.getIncomingValueForBlock(Head), Rest);
    First.setCondition(A);
    First.setSuccessor(Undecided, Rest);
    for (BranchInst *Part : {&First, Second})
      if (auto *Test = dyn_cast<Instruction>(Part->getCondition());
          Test && Test->getDebugLoc())
        Part->setDebugLoc(Test->getDebugLoc());
      else if (Test && Part == Second && First.getDebugLoc())
        Part->setDebugLoc(DILocation::get(Head->getContext(), 0, 0,
                                          First.getDebugLoc()->getScope(),
                                          First.getDebugLoc().getInlinedAt()));
    if (SplitsA)
      Worklist.push_back(&First);
    if (SplitsB)
      Worklist.push_back(Second);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Combined);
}

/// Whether the numbers that \p Cond compares serve nothing else, so that a flag
/// tells the verifier all that it needs.
static bool testsOwnNumbers(Value *Cond) {
  Value *A = nullptr, *B = nullptr;
  if (match(Cond, m_LogicalOp(m_OneUse(m_Value(A)), m_OneUse(m_Value(B)))))
    return testsOwnNumbers(A) && testsOwnNumbers(B);
  return match(Cond, m_ICmp(m_OneUse(m_Value(A)), m_ConstantInt())) &&
         (isa<LoadInst>(A) ||
          match(A, m_And(m_OneUse(m_Load(m_Value())), m_ConstantInt())));
}

/// Whether the verifier may let \p Cond fail at one test and hold at the next.
/// It does not remember that a number differs from another.
static bool hasForgottenOutcome(Value *Cond) {
  Value *A = nullptr, *B = nullptr;
  if (match(Cond, m_Not(m_Value(A))))
    return hasForgottenOutcome(A);
  if (match(Cond, m_LogicalOp(m_Value(A), m_Value(B))) &&
      !bpf::isCarriedFlag(*Cond))
    return hasForgottenOutcome(A) || hasForgottenOutcome(B);
  const auto *Test = dyn_cast<ICmpInst>(Cond);
  return Test && Test->isEquality() && !match(Test->getOperand(1), m_Zero());
}

/// Whether \p Cond is made of too many comparisons to repeat, and nothing else.
static bool isLongChain(Value *Cond) {
  SmallVector<Value *> Parts = {Cond};
  unsigned Comparisons = 0;
  while (!Parts.empty()) {
    Value *Part = Parts.pop_back_val(), *A, *B;
    if (match(Part, m_LogicalOp(m_OneUse(m_Value(A)), m_OneUse(m_Value(B)))))
      Parts.append({A, B});
    else if (isa<ICmpInst>(Part))
      ++Comparisons;
    else
      return false;
  }
  return Comparisons > MostRepeated;
}

/// Tests a shared condition once. Each user would otherwise keep its numbers
/// alive, and the verifier would tell apart all the ways in which it can hold.
static BranchInst *keepAsFlag(Instruction &Cond) {
  bpf::noteRewrite(NumFlags, Cond);
  Instruction *Copy = Cond.clone();
  Copy->insertBefore(Cond.getIterator());
  return branchOn(Cond, Copy, ConstantInt::getTrue(Cond.getType()),
                  ConstantInt::getFalse(Cond.getType()));
}

/// A jump goes one way or the other, whatever it tests. So one user needs no
/// `freeze`, unless a promise in the condition may be broken.
static bool thaw(Instruction &I) {
  auto IsPlain = [](Value *Part) {
    return match(Part, m_ICmp(m_Value(), m_Value())) &&
           !cast<ICmpInst>(Part)->hasSameSign() &&
           all_of(cast<User>(Part)->operand_values(),
                  IsaPred<ConstantInt, LoadInst, CallInst, Argument, PHINode>);
  };
  Value *Cond, *A, *B;
  if (!match(&I, m_OneUse(m_Freeze(m_Value(Cond)))) ||
      !match(Cond, m_LogicalOp(m_Value(A), m_Value(B))) || !IsPlain(A) ||
      !IsPlain(B))
    return false;
  I.replaceAllUsesWith(Cond);
  return true;
}

PreservedAnalyses bpf::SplitConditionsPass::run(Function &F,
                                                FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    if (thaw(I))
      Replaced.push_back(&I);
  bool HasReplaced =
      RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);

  SmallVector<Instruction *> Flags;
  for (Instruction &I : instructions(F))
    if (I.getType()->isIntegerTy(1) && match(&I, m_LogicalOp()) &&
        I.hasNUsesOrMore(2) &&
        (isLongChain(&I) || (isWorthSplitting(&I) &&
                             (testsOwnNumbers(&I) || hasForgottenOutcome(&I)))))
      Flags.push_back(&I);
  // One flag may be a part of another, so all are made before any is split.
  for (BranchInst *Test : map_to_vector(
           reverse(Flags), [](Instruction *Cond) { return keepAsFlag(*Cond); }))
    splitBranch(*Test);

  // Backwards, so that splitting a long block moves each instruction once.
  SmallVector<WeakVH> Users;
  for (Instruction &I : instructions(F))
    if (isa<BranchInst, SelectInst, ZExtInst, SExtInst>(I) &&
        !I.getType()->isVectorTy() && !I.getType()->isIntegerTy(1) &&
        isWorthSplitting(I.getOperand(0)))
      Users.push_back(&I);

  for (Value *User : reverse(Users)) {
    auto *I = cast_or_null<Instruction>(User);
    if (!I)
      continue;
    bpf::noteRewrite(NumSplit, *I);
    Value *Cond = I->getOperand(0);
    Type *Ty = I->getType();
    auto *Branch = dyn_cast<BranchInst>(I);
    if (isa<SelectInst>(I))
      Branch = branchOn(*I, Cond, I->getOperand(1), I->getOperand(2));
    else if (!Branch)
      Branch = branchOn(*I, Cond,
                        ConstantInt::getSigned(Ty, isa<SExtInst>(I) ? -1 : 1),
                        Constant::getNullValue(Ty));
    if (Branch->getSuccessor(0) != Branch->getSuccessor(1))
      splitBranch(*Branch);
  }
  return Users.empty() && Flags.empty() && !HasReplaced
             ? PreservedAnalyses::all()
             : PreservedAnalyses::none();
}
