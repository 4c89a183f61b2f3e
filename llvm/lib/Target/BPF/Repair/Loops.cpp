//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier follows a loop round by round until a test is sure to end it.
// It cannot be sure of a comparison of two pointers, nor of `i == n` unless it
// knows both numbers.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Kernel/Capabilities.h"
#include "Repair/AddressWeb.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

PHINode *bpf::findCounter(Value *V, const Loop &L) {
  while (!L.isLoopInvariant(V)) {
    auto *I = cast<Instruction>(V);
    if (auto *Phi = dyn_cast<PHINode>(I))
      return Phi->getParent() == L.getHeader() ? Phi : nullptr;
    if (Value *Source = getCopiedValue(I)) {
      V = Source;
      continue;
    }
    bool IsStep = match(I, m_CombineOr(m_AddLike(m_Value(), m_Value()),
                                       m_And(m_Value(), m_LowBitMask()))) ||
                  isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst>(I);
    if (!IsStep)
      return nullptr;
    V = I->getOperand(0);
  }
  return nullptr;
}

/// Appends the comparisons that hold if control stays in \p L after \p From.
static void findTestsIn(BasicBlock *From, const Loop &L,
                        SmallVectorImpl<Comparison> &Found) {
  for (BasicBlock *To : successors(From))
    if (L.contains(To) && isa<BranchInst>(From->getTerminator()))
      findAssumedComparisons(Position::onEdge(From, To), Found);
}

SmallVector<Comparison> bpf::findLoopTests(const Loop &L) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  SmallVector<Comparison> Written, Tests;
  for (BasicBlock *From : Exiting)
    findTestsIn(From, L, Written);
  for (const Comparison &C : Written)
    if (L.contains(C.Source))
      Tests.append({C, C.swapped()});
  return Tests;
}

bool bpf::hasConstantRounds(const Loop &L, Repairer &R) {
  return any_of(findLoopTests(L), [&](const Comparison &C) {
    return findCounter(C.LHS, L) && isa<ConstantInt>(C.RHS) &&
           R.Verifier.isConstantOnEachPath(C.LHS);
  });
}

/// Replaces the instruction behind \p C by a comparison that, where \p C holds,
/// says \p Predicate of \p LHS and \p RHS.
static void restate(const Comparison &C, CmpInst::Predicate Predicate,
                    Value *LHS, Value *RHS, Repairer &R) {
  Comparison Written = *matchComparison(C.Source);
  if (Written.LHS != C.LHS)
    Written = Written.swapped();
  if (Written.Predicate != C.Predicate)
    Predicate = CmpInst::getInversePredicate(Predicate);
  IRBuilder<> Builder(C.Source);
  R.replace(*C.Source, Builder.CreateICmp(Predicate, LHS, RHS));
}

static void countOffsets(const Comparison &C, Repairer &R) {
  // The offsets count from the last pointer that both sides come from.
  const DataLayout &DL = C.Source->getDataLayout();
  SmallPtrSet<Value *, 4> Bases{C.RHS};
  for (Value *V = C.RHS; isa<GEPOperator>(V); Bases.insert(V))
    V = cast<GEPOperator>(V)->getPointerOperand();
  AddressWeb Walker(C.LHS, DL, [&](Value *V) { return Bases.contains(V); });
  if (Walker.Leaves.size() != 1 || !Bases.contains(Walker.Leaves.front()))
    return;
  Value *Base = Walker.Leaves.front();
  AddressWeb End(C.RHS, DL, [&](Value *V) { return V == Base; });
  PointerKindSet Kinds = R.Kinds.getPossibleKinds(Base);
  if (End.Leaves.empty() || Kinds.empty() ||
      Kinds.getKind() == PointerKind::Arena ||
      (!ICmpInst::isEquality(C.Predicate) &&
       (!Walker.IsInBounds || !End.IsInBounds ||
        CmpInst::isSigned(C.Predicate))))
    return;

  R.remark(*C.Source, "CountedLoop",
           "made a loop compare offsets instead of pointers");
  Value *Walked = Walker.buildOffset(C.LHS);
  restate(C, ICmpInst::getSignedPredicate(C.Predicate), Walked,
          End.buildOffset(C.RHS), R);
  // A pointer into the packet must stay the one that was checked.
  if (Kinds.getKind() == PointerKind::Packet)
    return;
  SmallVector<std::pair<Instruction *, Value *>> Offsets;
  for (Instruction *Merge : Walker.Merges)
    Offsets.emplace_back(Merge, Walker.buildOffset(Merge));
  for (auto [Merge, Offset] : Offsets) {
    IRBuilder<> Builder(Merge->getParent(),
                        *Merge->getInsertionPointAfterDef());
    R.replace(*Merge, Builder.CreatePtrAdd(Base, Offset));
  }
}

void bpf::hoistLoopLimits(Function &F, Repairer &R) {
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      if (auto *Cast = dyn_cast<TruncInst>(C.RHS);
          Cast && L->contains(Cast) && L->hasLoopInvariantOperands(Cast) &&
          L->getLoopPredecessor() && findCounter(C.LHS, *L) &&
          L->getLoopPredecessor()->getTerminator() != Cast->getOperand(0)) {
        Cast->moveBefore(
            L->getLoopPredecessor()->getTerminator()->getIterator());
        Cast->dropPoisonGeneratingFlags();
        R.retire(Cast);
      }
}

void bpf::repairPointerLoops(Function &F, Repairer &R) {
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      // An earlier test of the loop may have had the pointer replaced.
      if (C.LHS->getType()->isPointerTy() && !C.Source->use_empty() &&
          is_contained(C.Source->operand_values(), C.LHS) &&
          is_contained(C.Source->operand_values(), C.RHS) &&
          L->isLoopInvariant(C.RHS) && findCounter(C.LHS, *L))
        countOffsets(C, R);
}

/// For a loop that goes on while \p C's operands differ, the ordered predicate
/// that means the same, if the counter cannot step over its limit.
static std::optional<CmpInst::Predicate> findOrder(const Comparison &C,
                                                   const Loop &L,
                                                   ScalarEvolution &SE,
                                                   Ranges &Truth) {
  BasicBlock *Entry = L.getLoopPredecessor();
  if (!Entry)
    return std::nullopt;
  ConstantRange Limits =
      Truth.getRange(C.RHS, Position::onEdge(Entry, L.getHeader()));
  // A narrow counter is extended to be compared.
  const SCEV *Tested = SE.getSCEV(C.LHS);
  if (auto *Wide = dyn_cast<SCEVZeroExtendExpr>(Tested);
      Wide && Limits.getActiveBits() <=
                  Wide->getOperand()->getType()->getIntegerBitWidth()) {
    Tested = Wide->getOperand();
    Limits = Limits.truncate(Tested->getType()->getIntegerBitWidth());
  }
  auto *Counter = dyn_cast<SCEVAddRecExpr>(Tested);
  if (!Counter || Counter->getLoop() != &L || !Counter->isAffine())
    return std::nullopt;
  auto *Step = dyn_cast<SCEVConstant>(Counter->getStepRecurrence(SE));
  if (!Step)
    return std::nullopt;
  const SCEV *Low = Counter->getStart(),
             *High = SE.getTruncateOrNoop(SE.getSCEV(C.RHS), Tested->getType());
  bool CountsDown = Step->getAPInt().isNegative();
  if (CountsDown)
    std::swap(Low, High);
  const SCEV *Distance = SE.applyLoopGuards(SE.getMinusSCEV(High, Low), &L);
  if (!SE.getURemExpr(Distance, SE.getConstant(Step->getAPInt().abs()))
           ->isZero())
    return std::nullopt;
  if (!CountsDown) {
    APInt Least = Limits.getUnsignedMin();
    // A limit a whole number of steps from the start is not just below it.
    APInt Reach = isa<SCEVConstant>(Low) && Step->getAPInt().isPowerOf2()
                      ? Least.uadd_sat(Step->getAPInt() - 1)
                      : Least;
    if (SE.getUnsignedRangeMax(Low).ule(Reach))
      return CmpInst::ICMP_ULT;
  }
  for (CmpInst::Predicate Order : {CmpInst::ICMP_ULE, CmpInst::ICMP_SLE})
    if ((Order == CmpInst::ICMP_ULE || Tested->getType() == C.LHS->getType()) &&
        (SE.isLoopEntryGuardedByCond(&L, Order, Low, High) ||
         SE.isKnownPredicate(Order, SE.applyLoopGuards(Low, &L),
                             SE.applyLoopGuards(High, &L))))
      return CmpInst::getStrictPredicate(
          CountsDown ? CmpInst::getSwappedPredicate(Order) : Order);
  return std::nullopt;
}

static bool hasStep(PHINode &Counter, const Loop &L) {
  return any_of(Counter.incoming_values(), [&](Value *Next) {
    return isa<BinaryOperator>(Next) && !L.isLoopInvariant(Next);
  });
}

/// Whether no round of \p L ends without having passed \p C.
static bool guardsEachRound(const Comparison &C, const Loop &L,
                            const DominatorTree &DT) {
  BasicBlock *Block = C.Source->getParent();
  if (!L.getLoopLatch() || !L.isLoopExiting(Block) ||
      !DT.dominates(Block, L.getLoopLatch()))
    return false;
  SmallVector<Comparison> Passed;
  findTestsIn(Block, L, Passed);
  return any_of(Passed, [&](const Comparison &Test) {
    return Test.Source == C.Source && Test.Predicate == C.Predicate;
  });
}

static void orderExit(const Comparison &C, const Loop &L, Repairer &R) {
  Function &F = *C.Source->getFunction();
  std::optional<CmpInst::Predicate> Order;
  // A number that does not step could be a pointer that is tested for null.
  if (match(C.RHS, m_Zero()) && hasStep(*findCounter(C.LHS, L), L))
    Order = CmpInst::ICMP_UGT;
  else if (C.Source->hasOneUse() &&
           guardsEachRound(C, L, R.FAM.getResult<DominatorTreeAnalysis>(F)))
    Order =
        findOrder(C, L, R.FAM.getResult<ScalarEvolutionAnalysis>(F), R.Truth);
  if (!Order)
    return;

  R.remark(
      *C.Source, "OrderedLoopExit",
      "made a loop end at an ordered comparison, which bounds its counter");
  if (matchComparison(C.Source)->Predicate == CmpInst::ICMP_EQ)
    Order = CmpInst::getInversePredicate(*Order);
  IRBuilder<> Builder(C.Source);
  R.replace(*C.Source, createExactCompare(Builder, *Order, C.LHS, C.RHS));
}

/// Linux 6.1 sees the outcome of a comparison only if its second operand is the
/// constant one, which here is the counter.
static void putCounterSecond(const Comparison &C, Repairer &R) {
  Comparison Written = *matchComparison(C.Source);
  if (Written.LHS == C.LHS)
    Written = Written.swapped();
  IRBuilder<> Builder(C.Source);
  R.replace(*C.Source, createExactCompare(Builder, Written.Predicate,
                                          Written.LHS, Written.RHS));
}

void bpf::repairLoopOperands(Function &F, Repairer &R) {
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      if (C.LHS->getType()->isIntegerTy() && !C.Source->use_empty() &&
          !ICmpInst::isEquality(C.Predicate) && findCounter(C.LHS, *L) &&
          R.Verifier.isConstantOnEachPath(C.LHS) &&
          !R.Verifier.isConstantOnEachPath(C.RHS))
        putCounterSecond(C, R);
}

void bpf::repairLoopExits(Function &F, Repairer &R) {
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      if (C.Predicate == CmpInst::ICMP_NE && C.LHS->getType()->isIntegerTy() &&
          !C.Source->use_empty() && L->isLoopInvariant(C.RHS) &&
          findCounter(C.LHS, *L) &&
          !(R.Verifier.isConstantOnEachPath(C.LHS) &&
            R.Verifier.isConstantOnEachPath(C.RHS)))
        orderExit(C, *L, R);
}

/// Whether the verifier, following \p L round by round, will see \p C fail.
static bool endsForVerifier(const Comparison &C, const Loop &L, Repairer &R) {
  return findCounter(C.LHS, L) && L.isLoopInvariant(C.RHS) &&
         (R.Verifier.isConstantOnEachPath(C.LHS) ||
          R.Verifier.isConstantOnEachPath(C.RHS) ||
          kernelHas(Capability::RangeComparisons));
}

namespace {
/// A test that cannot fail, to be made after the one that \p Branch makes.
struct ExtraTest {
  BranchInst *Branch;
  BasicBlock *Stay;
  Comparison Holds;
};
} // namespace

/// Linux 6.1 learns nothing from comparing two numbers that it does not know.
/// If that is all that ends \p L, finds a constant that the counter stays
/// within.
static std::optional<ExtraTest> findConstantLimit(const Loop &L, Repairer &R) {
  SmallVector<Comparison> Tests = findLoopTests(L);
  if (any_of(Tests,
             [&](const Comparison &C) { return endsForVerifier(C, L, R); }))
    return std::nullopt;
  for (const Comparison &C : Tests) {
    auto *Branch = dyn_cast<BranchInst>(C.Source->getParent()->getTerminator());
    if (!Branch || !Branch->isConditional() ||
        Branch->getCondition() != C.Source ||
        !C.LHS->getType()->isIntegerTy() || ICmpInst::isEquality(C.Predicate) ||
        !findCounter(C.LHS, L) || !L.isLoopInvariant(C.RHS))
      continue;
    BasicBlock *Stay =
        Branch->getSuccessor(!L.contains(Branch->getSuccessor(0)));
    ConstantRange Range =
        R.Truth.getRange(C.LHS, Position::onEdge(Branch->getParent(), Stay));
    bool IsSigned = CmpInst::isSigned(C.Predicate);
    APInt Limit =
        ICmpInst::isLT(CmpInst::getStrictPredicate(C.Predicate))
            ? (IsSigned ? Range.getSignedMax() : Range.getUnsignedMax())
            : (IsSigned ? Range.getSignedMin() : Range.getUnsignedMin());
    if (Limit.isSignedIntN(17) && (IsSigned || Limit.isIntN(16)) &&
        !Range.isEmptySet())
      return ExtraTest{Branch,
                       Stay,
                       {CmpInst::getNonStrictPredicate(C.Predicate), C.LHS,
                        ConstantInt::get(C.LHS->getType(), Limit)}};
  }
  return std::nullopt;
}

static void addTest(const ExtraTest &Test, Repairer &R) {
  R.remark(*Test.Branch, "ConstantLoopLimit",
           "gave a loop the constant limit that its own limit implies");
  BasicBlock *First = Test.Branch->getParent();
  bool StaysIfTrue = Test.Branch->getSuccessor(0) == Test.Stay;
  BasicBlock *Exit = Test.Branch->getSuccessor(StaysIfTrue);
  BasicBlock *Second = First->splitBasicBlock(Test.Branch);
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Second), First);
  First->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(First);
  Builder.SetCurrentDebugLocation(Test.Branch->getDebugLoc());
  Value *Written = Test.Branch->getCondition();
  Builder.CreateCondBr(Written, StaysIfTrue ? Second : Exit,
                       StaysIfTrue ? Exit : Second);
  Builder.SetInsertPoint(Test.Branch);
  Comparison Extra = StaysIfTrue ? Test.Holds : Test.Holds.inverted();
  R.replace(Test.Branch->getOperandUse(0),
            createExactCompare(Builder, Extra.Predicate, Extra.LHS, Extra.RHS));
}

void bpf::repairLoopLimits(Function &F, Repairer &R) {
  MapVector<BranchInst *, ExtraTest> Tests;
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (std::optional<ExtraTest> Test = findConstantLimit(*L, R))
      Tests.insert({Test->Branch, *Test});
  for (const ExtraTest &Test : make_second_range(Tests))
    addTest(Test, R);
}

/// A loop may test its counter after it has worked out the next value, which
/// then gains nothing from the test. Returns that value's use in the counter.
static Use *findEarlyStep(const Comparison &C, const Loop &L, Repairer &R) {
  PHINode *Counter = findCounter(C.LHS, L);
  BasicBlock *Latch = L.getLoopLatch();
  Value *Tested = C.LHS;
  match(Tested, m_Trunc(m_Value(Tested)));
  if (!Counter || Tested != Counter || !Latch ||
      !isa<BranchInst>(Latch->getTerminator()) ||
      !R.Verifier.isConstantOnEachPath(C.RHS) ||
      R.Verifier.isConstantOnEachPath(Counter))
    return nullptr;
  // The verifier could not follow so many rounds, so something else ends them.
  if (auto *Limit = dyn_cast<ConstantInt>(C.RHS);
      Limit && !Limit->getValue().isSignedIntN(17))
    return nullptr;
  Use &Next = Counter->getOperandUse(Counter->getBasicBlockIndex(Latch));
  if (!match(Next.get(), m_Add(m_Specific(Counter), m_ConstantInt())))
    return nullptr;
  return R.Truth.getDominators(*Latch->getParent())
                 .dominates(cast<Instruction>(Next)->getParent(),
                            C.Source->getParent())
             ? &Next
             : nullptr;
}

void bpf::repairLoopSteps(Function &F, Repairer &R) {
  SmallSetVector<Use *, 4> Steps;
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      if (Use *Next = findEarlyStep(C, *L, R);
          Next && !hasConstantRounds(*L, R))
        Steps.insert(Next);
  for (Use *Next : Steps) {
    auto *Counter = cast<PHINode>(Next->getUser());
    BasicBlock *Latch = Counter->getIncomingBlock(*Next);
    if (!Latch->getUniqueSuccessor())
      SplitEdge(Latch, Counter->getParent());
    auto *Step = cast<Instruction>(Next->get());
    R.remark(*Step, "SteppedBelowTest",
             "made a loop's counter step below its test");
    IRBuilder<> Builder(getInsertionPoint(*Next));
    R.replace(*Next, Builder.CreateAdd(createPassthrough(Builder, Counter),
                                       Step->getOperand(1)));
  }
}

void bpf::repairNarrowCounters(Function &F, Repairer &R) {
  SmallSetVector<Value *, 4> Counters;
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const Comparison &C : findLoopTests(*L))
      if (C.LHS->getType()->isIntegerTy() && findCounter(C.LHS, *L) &&
          !ICmpInst::isEquality(C.Predicate) &&
          !R.Verifier.isConstantOnEachPath(C.LHS) && !hasConstantRounds(*L, R))
        Counters.insert(C.LHS);
  for (Value *Counter : Counters)
    extendOnce(Counter, R);
}
