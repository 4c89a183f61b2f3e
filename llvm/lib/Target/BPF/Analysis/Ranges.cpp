//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The engine: what branches add to a range, and how ranges meet at joins, in
// loops and across calls. RangeRules.cpp has the rules for arithmetic.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Ranges.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Symbols.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxDepth = 40;
static constexpr unsigned MaxHypotheses = 3;
static constexpr unsigned MaxValuesVisited = 64;

namespace {
/// The last member of a key, beside the two values of Position::Holds.
enum : unsigned { RegionOnEntry = 2 };
} // namespace

static ConstantRange intersect(const ConstantRange &A, const ConstantRange &B) {
  return A.intersectWith(B, ConstantRange::Unsigned);
}

/// Calls \p Visit with each value that \p At says something of, and the number
/// of its bits that are concerned.
static void forEachTested(Position At, Viewpoint View,
                          function_ref<void(Value *, unsigned)> Visit) {
  SmallVector<Comparison, 2> Comparisons;
  findAssumedComparisons(At, Comparisons);
  for (const Comparison &C : Comparisons)
    if (auto *Ty = dyn_cast<IntegerType>(C.LHS->getType()))
      for (Value *Side : {C.LHS, C.RHS})
        propagateRegion(Side, ConstantRange::getFull(Ty->getBitWidth()), View,
                        [&](Value *V, const ConstantRange &Region) {
                          Visit(V, Region.getBitWidth());
                        });
}

Ranges::FunctionIndex &Ranges::getIndex(Function &F) {
  std::unique_ptr<FunctionIndex> &Index = Indexes[&F];
  if (Index)
    return *Index;
  Index = std::make_unique<FunctionIndex>();
  Index->DT.recalculate(F);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    unsigned Place = Index->Order.size();
    Index->Order[BB] = Place;
    auto Record = [&](Value *V, unsigned Width) {
      Tests &T =
          Index->Tested.try_emplace(V, Tests{{}, Place, Place}).first->second;
      T.Last = Place;
      if (!is_contained(T.Widths, Width))
        T.Widths.push_back(Width);
    };
    // Any two edges of a switch test the same value.
    for (BasicBlock *Successor : successors(BB)) {
      forEachTested(Position::onEdge(BB, Successor), View, Record);
      if (auto *Switch = dyn_cast<SwitchInst>(BB->getTerminator());
          Switch && Successor != Switch->getDefaultDest())
        break;
    }
  }
  return *Index;
}

void Ranges::forget(const Function &F) { Indexes.erase(&F); }

void Ranges::remember(FunctionIndex &Index, const Key &K,
                      const ConstantRange &R) {
  if (Index.Cache.try_emplace(K, R).second && !Hypotheses.empty())
    Provisional.emplace_back(&Index, K);
}

static bool isDivisionByReciprocal(const Instruction &I) {
  const auto *Divisor =
      I.isIntDivRem() ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  if (!Divisor || !I.getType()->isIntegerTy() || Divisor->getValue().ule(1))
    return false;
  bool IsShift = Divisor->getValue().isPowerOf2(),
       IsNarrow = Divisor->getBitWidth() <= 32;
  if (is_contained({Instruction::UDiv, Instruction::URem}, I.getOpcode()))
    return IsNarrow && !IsShift;
  return !Divisor->isNegative() &&
         (IsNarrow || (IsShift && Divisor->getBitWidth() == 64));
}

static bool readsSetting(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  const auto *GV = Load ? dyn_cast<GlobalVariable>(
                              getUnderlyingObject(Load->getPointerOperand()))
                        : nullptr;
  return GV && (GV->isConstant() || isRelocationGlobal(GV) ||
                GV->getSection() == ConfigurationSection);
}

// A counter is known on each path too. But a test of its quotient would make it
// precise, and keep the verifier from taking one path for another.
bool bpf::isKnownQuotient(const Instruction &I) {
  constexpr size_t MostVisited = 32;
  if (!isDivisionByReciprocal(I))
    return false;
  SmallSetVector<const Value *, 8> Inputs;
  Inputs.insert(I.getOperand(0));
  for (size_t Next = 0; Next != Inputs.size(); ++Next) {
    const Value *V = Inputs[Next];
    SmallVector<const Value *> More;
    if (isa<Constant>(V))
      continue;
    if (readsSetting(V))
      More.push_back(cast<LoadInst>(V)->getPointerOperand());
    else if (const auto *Arg = dyn_cast<Argument>(V))
      findPassedValues(*Arg, More);
    else if (isa<SelectInst>(V))
      append_range(More, drop_begin(cast<User>(V)->operand_values()));
    else if (isa<MinMaxIntrinsic>(V))
      append_range(More, cast<CallBase>(V)->args());
    else if (isa<CastInst, FreezeInst, GetElementPtrInst>(V) ||
             (isa<BinaryOperator>(V) &&
              (!cast<Instruction>(V)->isIntDivRem() ||
               isDivisionByReciprocal(*cast<Instruction>(V)))) ||
             (isa<PHINode>(V) &&
              all_of(cast<User>(V)->operand_values(), [](const Value *In) {
                return isa<ConstantInt>(In) || readsSetting(In);
              })))
      append_range(More, cast<User>(V)->operand_values());
    if (More.empty() || Next == MostVisited)
      return false;
    Inputs.insert_range(More);
  }
  return any_of(Inputs, readsSetting);
}

/// Appends the values that must be constant for \p V to be. Returns false if it
/// is not constant even then.
static bool findInputs(const Value *V, SmallVectorImpl<const Value *> &Inputs) {
  if (isa<ConstantData>(V))
    return true;
  if (auto *Arg = dyn_cast<Argument>(V))
    return findPassedValues(*Arg, Inputs);
  if (auto *Load = dyn_cast<LoadInst>(V)) {
    // The loader has frozen read-only data before the verifier reads it.
    auto *GV = dyn_cast<GlobalVariable>(
        Load->getPointerOperand()->stripInBoundsConstantOffsets());
    return GV && (GV->isConstant() || isRelocationGlobal(GV));
  }
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->getType()->isIntOrPtrTy() ||
      (I->isIntDivRem() && !isKnownQuotient(*I)))
    return false;
  if (isa<SelectInst>(I))
    Inputs.append({I->getOperand(1), I->getOperand(2)});
  else if (isa<MinMaxIntrinsic>(I) ||
           getCopiedValue(const_cast<Instruction *>(I)))
    append_range(Inputs,
                 isa<CallBase>(I) ? cast<CallBase>(I)->args() : I->operands());
  // A relocatable `offsetof` is an offset from null.
  else if (isa<BinaryOperator, CastInst, PHINode, GetElementPtrInst>(I))
    append_range(Inputs, I->operand_values());
  else
    return false;
  return true;
}

bool Ranges::isConstantOnEachPath(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I && !isa<Argument>(V))
    return isa<ConstantData>(V);
  DenseMap<Value *, bool> &Known =
      getIndex(I ? *I->getFunction() : *cast<Argument>(V)->getParent())
          .ConstantOnEachPath;
  SmallVector<const Value *, 8> Worklist{V};
  SmallPtrSet<const Value *, 16> Visited;
  while (!Worklist.empty()) {
    const Value *Input = Worklist.pop_back_val();
    if (auto Found = Known.find(Input); Found != Known.end()) {
      if (!Found->second)
        return Known[V] = false;
    } else if (Visited.insert(Input).second &&
               (Visited.size() > MaxValuesVisited ||
                !findInputs(Input, Worklist))) {
      return Known[V] = false;
    }
  }
  return Known[V] = true;
}

ConstantRange Ranges::getLowBits(Value *V, unsigned Width, Position At) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue().trunc(Width);
  if (isa<Constant>(V) || Depth > MaxDepth)
    return ConstantRange::getFull(Width);
  if (Truth && isConstantOnEachPath(V))
    return Truth->getLowBits(V, Width, At);

  FunctionIndex &Index = getIndex(*At.Block->getParent());
  if (!Index.Order.contains(At.Block))
    return ConstantRange::getFull(Width);
  Key K{V, Width, At.Block, At.Assumed, At.Holds};
  if (auto Found = Index.Cache.find(K); Found != Index.Cache.end())
    return Found->second;

  SaveAndRestore Nested(Depth, Depth + 1);
  ConstantRange Result = evaluate(V, Width, At);
  if (Width < V->getType()->getIntegerBitWidth())
    Result = intersect(Result, getRange(V, At).truncate(Width));
  Result = applyTests(V, Result, At);
  if (!Truth && Width == V->getType()->getIntegerBitWidth())
    Result = applyRelations(V, Result, At);
  // The verifier has signed and unsigned bounds, and no others.
  if (Truth && Result.isWrappedSet() && Result.isSignWrappedSet())
    Result = ConstantRange::getFull(Width);
  remember(Index, K, Result);
  return Result;
}

/// Narrows \p Known by the range \p Region of fewer, as many or more low bits.
static ConstantRange applyRegion(const ConstantRange &Known,
                                 const ConstantRange &Region, Viewpoint View) {
  unsigned Width = Known.getBitWidth(), Tested = Region.getBitWidth();
  if (Tested >= Width)
    return intersect(Known, Region.zextOrTrunc(Width));
  ConstantRange Low = intersect(Known.truncate(Tested), Region);
  if (Known.getActiveBits() <= Tested)
    return intersect(Known, Low.zeroExtend(Width));
  if (Known.getMinSignedBits() <= Tested &&
      (!View.IsVerifier || kernelHas(Capability::SharedHalves)))
    return intersect(Known, Low.signExtend(Width));
  return Known;
}

ConstantRange Ranges::applyTests(Value *V, ConstantRange Known, Position At) {
  SmallVector<unsigned, 2> Widths =
      getIndex(*At.Block->getParent()).Tested.lookup(V).Widths;
  forEachTested(At, View, [&](Value *Tested, unsigned Width) {
    if (Tested == V && !is_contained(Widths, Width))
      Widths.push_back(Width);
  });
  // A test of the low bits tells more once the high ones are known.
  sort(Widths, std::greater<>());
  for (unsigned Width : Widths) {
    Known = applyRegion(Known, getRegionOnEntry(V, Width, At.Block), View);
    Known = applyRegion(Known, getAssumedRegion(V, Width, At), View);
  }
  return Known;
}

/// Whether the verifier learns anything of the first operand of \p C.
bool Ranges::teachesVerifier(const Comparison &C) {
  if (!View.isComparedInPlace(C.LHS, CmpInst::isSigned(C.Predicate)))
    return false;
  return kernelHas(Capability::RangeComparisons) ||
         (C.Predicate != CmpInst::ICMP_NE && isConstantOnEachPath(C.RHS));
}

/// The range of the \p Width low bits of \p V that what \p At assumes allows.
ConstantRange Ranges::getAssumedRegion(Value *V, unsigned Width, Position At) {
  ConstantRange Result = ConstantRange::getFull(Width);
  SmallVector<Comparison, 2> Comparisons;
  findAssumedComparisons(At, Comparisons);
  for (const Comparison &Written : Comparisons) {
    auto *Ty = dyn_cast<IntegerType>(Written.LHS->getType());
    if (!Ty)
      continue;
    for (const Comparison &C : {Written, Written.swapped()}) {
      bool Concerned = false;
      propagateRegion(
          C.LHS, ConstantRange::getFull(Ty->getBitWidth()), View,
          [&](Value *X, const ConstantRange &) { Concerned |= X == V; });
      if (!Concerned || (Truth && !teachesVerifier(C)))
        continue;
      ConstantRange Allowed = ConstantRange::makeAllowedICmpRegion(
          C.Predicate, getRange(C.RHS, {At.Block}));
      propagateRegion(C.LHS, Allowed, View,
                      [&](Value *X, const ConstantRange &Region) {
                        if (X == V && Region.getBitWidth() == Width)
                          Result = Result.intersectWith(Region);
                      });
    }
  }
  return Result;
}

/// The same for all the branches on the way to \p BB. A loop's back edge cannot
/// add to it, since \p V is the same on each round.
ConstantRange Ranges::getRegionOnEntry(Value *V, unsigned Width,
                                       BasicBlock *BB) {
  ConstantRange Full = ConstantRange::getFull(Width);
  FunctionIndex &Index = getIndex(*BB->getParent());
  auto Found = Index.Tested.find(V);
  if (Found == Index.Tested.end())
    return Full;
  unsigned First = Found->second.First, Last = Found->second.Last;

  auto KeyOf = [&](BasicBlock *Block) {
    return Key{V, Width, Block, nullptr, RegionOnEntry};
  };
  SmallVector<BasicBlock *> Pending{BB};
  auto Get = [&](BasicBlock *Block) -> std::optional<ConstantRange> {
    if (Index.Order.lookup(Block) <= First)
      return Full;
    auto Known = Index.Cache.find(KeyOf(Block));
    if (Known != Index.Cache.end())
      return Known->second;
    return std::nullopt;
  };
  // Returns nothing if it has had to ask for earlier blocks.
  auto Join = [&](BasicBlock *Block) -> std::optional<ConstantRange> {
    BasicBlock *Dominator = Index.DT[Block]->getIDom()->getBlock();
    SmallVector<BasicBlock *, 4> Sources;
    bool UseDominator = Index.Order[Dominator] > Last;
    for (BasicBlock *From : predecessors(Block)) {
      if (UseDominator || Index.DT.dominates(Block, From))
        continue;
      UseDominator = Index.Order[From] > Index.Order[Block];
      Sources.push_back(From);
    }
    if (UseDominator)
      Sources = {Dominator};
    size_t Before = Pending.size();
    copy_if(Sources, std::back_inserter(Pending),
            [&](BasicBlock *From) { return !Get(From); });
    if (Pending.size() != Before)
      return std::nullopt;
    if (UseDominator)
      return Get(Dominator);
    ConstantRange Result = ConstantRange::getEmpty(Width);
    for (BasicBlock *From : Sources) {
      ConstantRange Earlier = *Get(From);
      Result = Result.unionWith(Earlier.intersectWith(
          getAssumedRegion(V, Width, Position::onEdge(From, Block))));
    }
    return Result;
  };

  while (!Pending.empty()) {
    BasicBlock *Block = Pending.back();
    if (Get(Block))
      Pending.pop_back();
    else if (std::optional<ConstantRange> Result = Join(Block))
      remember(Index, KeyOf(Block), *Result);
  }
  return *Get(BB);
}

ConstantRange Ranges::evaluate(Value *V, unsigned Width, Position At) {
  bool IsWhole = Width == V->getType()->getIntegerBitWidth();
  if (auto *Arg = dyn_cast<Argument>(V))
    return IsWhole ? evaluateArgument(*Arg) : ConstantRange::getFull(Width);

  // The verifier works a value out once. The truth gains from all that has been
  // learnt of the operands since.
  auto &I = *cast<Instruction>(V);
  bool IsFixed = Truth || isa<PHINode, LoadInst>(I) || Depth > MaxDepth / 2 ||
                 (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
  if (IsFixed && (At.Block != I.getParent() || At.Assumed)) {
    ConstantRange Known = getLowBits(V, Width, {I.getParent()});
    // These leave the value in the register, or one linked with it.
    if (Truth && (isa<TruncInst, ZExtInst>(I) || getCopiedValue(V))) {
      Value *Source = isa<CastInst>(I) ? I.getOperand(0) : getCopiedValue(V);
      unsigned Shared =
          std::min(Width, Source->getType()->getIntegerBitWidth());
      if (Shared >= 32 || View.isComparedInPlace(Source))
        return intersect(Known,
                         getLowBits(Source, Shared, At).zextOrTrunc(Width));
    }
    return Known;
  }
  if (auto *Phi = dyn_cast<PHINode>(V))
    return IsWhole || !Truth ? evaluatePhi(*Phi, Width)
                             : ConstantRange::getFull(Width);
  if (auto *Select = dyn_cast<SelectInst>(V)) {
    Value *Condition = Select->getCondition();
    // Only a plain comparison is sure to become the jump that chooses.
    if (Truth && !matchComparison(Condition))
      Condition = nullptr;
    return getLowBits(Select->getTrueValue(), Width,
                      {At.Block, Condition, true})
        .unionWith(getLowBits(Select->getFalseValue(), Width,
                              {At.Block, Condition, false}));
  }
  if (Value *Source = getCopiedValue(V))
    return getLowBits(Source, Width, At);
  if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
    return IsWhole ? evaluateCall(cast<CallBase>(I))
                   : ConstantRange::getFull(Width);
  return Truth ? evaluateForVerifier(I, Width)
               : evaluateForProgram(I, Width, At);
}

/// The verifier enters a static function with what its caller knew, and a
/// global one with nothing.
ConstantRange Ranges::evaluateArgument(Argument &Arg) {
  unsigned Width = Arg.getType()->getIntegerBitWidth();
  ConstantRange Result = ConstantRange::getFull(Width);
  SmallVector<const Value *> Passed;
  if (findPassedValues(Arg, Passed)) {
    FunctionIndex &Index = getIndex(*Arg.getParent());
    Key K{&Arg, Width, nullptr, nullptr, 0};
    if (auto Found = Index.Cache.find(K); Found != Index.Cache.end())
      return Found->second;
    Result = ConstantRange::getEmpty(Width);
    for (User *U : Arg.getParent()->users())
      if (!Result.isFullSet())
        Result = Result.unionWith(getRange(U->getOperand(Arg.getArgNo()),
                                           {cast<CallBase>(U)->getParent()}));
    if (std::optional<ConstantRange> Declared = Arg.getRange();
        Declared && !Truth)
      Result = intersect(Result, *Declared);
    remember(Index, K, Result);
    return Result;
  }
  return Truth ? Result : Arg.getRange().value_or(Result);
}

/// Whether \p F may return in a way that its IR does not show.
static bool exitsInAssembly(const Function &F) {
  return F.hasFnAttribute(Attribute::Naked) ||
         any_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const auto *Asm =
               Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
           // A directive may spell any instruction.
           return Asm && (Asm->getAsmString().contains("exit") ||
                          Asm->getAsmString().contains('.'));
         });
}

/// Programs write `r1 &= 1023` in assembly, which the optimizer cannot drop.
static std::optional<uint32_t> getMaskInAssembly(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Assembly ? Assembly->getAsmString().trim("; \t\n") : "";
  if (!Text.consume_front("$0 &= "))
    return std::nullopt;
  int64_t Mask = -1;
  if (Text != "$1")
    to_integer(Text, Mask);
  else if (const auto *Given =
               Assembly->getConstraintString() == "=r,i,0"
                   ? dyn_cast<ConstantInt>(Call.getArgOperand(0))
                   : nullptr;
           Given && Given->getBitWidth() <= 64)
    Mask = Given->getSExtValue();
  return isUInt<31>(Mask) ? std::optional<uint32_t>(Mask) : std::nullopt;
}

ConstantRange Ranges::evaluateCall(CallBase &Call) {
  unsigned Width = Call.getType()->getIntegerBitWidth();
  ConstantRange Result = ConstantRange::getFull(Width);
  if (std::optional<uint32_t> Mask = getMaskInAssembly(Call);
      Mask && Width >= 32)
    return {APInt(Width, 0), APInt(Width, *Mask + 1)};
  Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->hasLocalLinkage()) {
    FunctionIndex &Index = getIndex(*Callee);
    Key K{Callee, Width, nullptr, nullptr, 0};
    if (!Index.Cache.contains(K)) {
      ConstantRange Returned(Width, /*isFullSet=*/exitsInAssembly(*Callee));
      for (BasicBlock &BB : *Callee)
        if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
          Returned =
              Returned.unionWith(getRange(Return->getReturnValue(), {&BB}));
      remember(Index, K, Returned);
    }
    Result = Index.Cache.at(K);
  }
  if (std::optional<ConstantRange> Declared = Call.getRange();
      Declared && !Truth)
    return intersect(Result, *Declared);
  return Result;
}

ConstantRange Ranges::evaluatePhi(PHINode &Phi, unsigned Width) {
  bool IsWhole = Phi.getType()->isIntegerTy(Width);
  if (auto Found = Hypotheses.find(&Phi); Found != Hypotheses.end())
    return Found->second.zextOrTrunc(Width);
  const DominatorTree &DT = getDominators(*Phi.getFunction());
  auto Result = ConstantRange::getEmpty(Width);
  SmallVector<Use *, 2> BackEdges;
  for (Use &U : Phi.incoming_values()) {
    if (Result.isFullSet())
      return Result;
    if (!DT.isReachableFromEntry(Phi.getIncomingBlock(U)) ||
        isa<PoisonValue>(U))
      continue;
    if (DT.dominates(Phi.getParent(), Phi.getIncomingBlock(U)))
      BackEdges.push_back(&U);
    else
      Result = Result.unionWith(getLowBits(U, Width, Position::ofUse(U)));
  }
  if (BackEdges.empty() || Result.isFullSet() || Result.isEmptySet())
    return Result;
  return IsWhole ? evaluateLoopPhi(Phi, Result, BackEdges)
                 : ConstantRange::getFull(Width);
}

/// Finds a range that holds on entry and that each round of the loop keeps.
ConstantRange Ranges::evaluateLoopPhi(PHINode &Phi, const ConstantRange &Start,
                                      ArrayRef<Use *> BackEdges) {
  ConstantRange Full = ConstantRange::getFull(Start.getBitWidth());
  if (Hypotheses.size() == MaxHypotheses)
    return Full;
  // A test's other operand may lead back to the phi, as its next value does.
  auto Assuming = [&](const ConstantRange &Before, auto Evaluate) {
    size_t Mark = Provisional.size();
    Hypotheses.try_emplace(&Phi, Before);
    ConstantRange Result = Evaluate();
    Hypotheses.erase(&Phi);
    for (auto &[Index, K] : drop_begin(Provisional, Mark))
      Index->Cache.erase(K);
    Provisional.truncate(Mark);
    return Result;
  };
  auto RunRound = [&](const ConstantRange &Before) {
    return Assuming(Before, [&] {
      ConstantRange After = ConstantRange::getEmpty(Start.getBitWidth());
      for (Use *U : BackEdges)
        After = After.unionWith(getRange(*U, Position::ofUse(*U)));
      return After;
    });
  };

  // The loop's own tests give the far end; the start gives the near one.
  ConstantRange Tested = RunRound(Full);
  ConstantRange Best = Start.unionWith(Tested);
  SmallVector<ConstantRange, 3> Candidates{Start};
  // A test of equality leaves a hole, which other knowledge may have filled.
  Use &Next = *BackEdges.front();
  ConstantRange Allowed = Assuming(Full, [&] {
    return getAssumedRegion(Next, Start.getBitWidth(), Position::ofUse(Next));
  });
  for (const ConstantRange &End : {Tested, Allowed})
    if (!End.isFullSet() && !End.isEmptySet())
      for (const ConstantRange &Candidate :
           {ConstantRange::getNonEmpty(Start.getLower(), End.getUpper()),
            ConstantRange::getNonEmpty(End.getLower(), Start.getUpper())})
        if (Candidate.contains(Start) && !is_contained(Candidates, Candidate))
          Candidates.push_back(Candidate);
  for (const ConstantRange &Candidate : Candidates)
    if (Candidate.isSizeStrictlySmallerThan(Best) &&
        Candidate.contains(RunRound(Candidate)))
      Best = Candidate;
  return Best;
}
