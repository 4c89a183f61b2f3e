//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Computes the result of a comparison by arithmetic.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ComputeComparisons.h"
#include "Analysis/BoundUses.h"
#include "Analysis/ObjectExtent.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Symbols.h"
#include "Optimize/Tallies.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CmpInstAnalysis.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-compute-comparisons"
ALWAYS_ENABLED_STATISTIC(NumComputed, "Comparisons computed without a jump");

/// To the verifier, some numbers of the IR are pointers, which it lets no one
/// compute with.
static bool comparesPointers(const ICmpInst &Compare, PointerKinds &Kinds) {
  PointerKind Left = Kinds.getKind(Compare.getOperand(0)),
              Right = Kinds.getKind(Compare.getOperand(1));
  // A packet's length has that kind too, but is compared with a number.
  return Left == Right && Left != PointerKind::Scalar &&
         Left != PointerKind::Unknown;
}

static std::optional<Choice> matchChoice(Instruction &I) {
  Type *Ty = I.getType();
  if (!isa<ZExtInst, SExtInst, SelectInst>(I) || !Ty->isIntegerTy() ||
      Ty->isIntegerTy(1) || Ty->getIntegerBitWidth() > 64)
    return std::nullopt;
  auto *Compare = dyn_cast<ICmpInst>(I.getOperand(0));
  if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy() ||
      Compare->getOperand(0)->getType()->getIntegerBitWidth() > 64 ||
      any_of(Compare->operands(), IsaPred<PtrToIntOperator>))
    return std::nullopt;
  if (isa<SelectInst>(I))
    return Choice{&I, Compare, I.getOperand(1), I.getOperand(2)};
  return Choice{&I, Compare,
                ConstantInt::getSigned(Ty, isa<SExtInst>(I) ? -1 : 1),
                Constant::getNullValue(Ty)};
}

/// Whether arithmetic takes no more slots than the jump and its two moves.
static bool isShort(const Choice &C) {
  Value *LHS = C.Compare->getOperand(0), *RHS = C.Compare->getOperand(1);
  auto IsExtended = [](Value *V) {
    return isa<ConstantInt, LoadInst, BinaryOperator>(V);
  };
  bool IsStrict = is_contained({CmpInst::ICMP_ULT, CmpInst::ICMP_UGT},
                               C.Compare->getPredicate());
  return match(C.IfTrue, m_One()) && match(C.IfFalse, m_Zero()) &&
         C.Compare->hasOneUse() && LHS->getType()->getIntegerBitWidth() <= 32 &&
         LHS->hasOneUse() && IsExtended(LHS) && IsExtended(RHS) &&
         (IsStrict || C.Compare->isEquality());
}

/// Whether \p Element is accessed within its object for any index up to \p
/// Most.
static bool staysInObject(const GetElementPtrInst &Element, uint64_t Most) {
  const DataLayout &DL = Element.getDataLayout();
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Offset(64, 0);
  std::optional<ObjectExtent> Extent =
      getObjectExtent(Element.getPointerOperand(), DL);
  if (!Extent || !Element.collectOffset(DL, 64, Scales, Offset) ||
      Scales.size() != 1 || !Scales.front().second.isIntN(16) ||
      !Offset.isIntN(16) || !isUInt<16>(Most))
    return false;
  int64_t Room = Extent->After - Offset.getSExtValue() -
                 int64_t(Most) * Scales.front().second.getSExtValue();
  return all_of(Element.uses(), [&](const Use &U) {
    auto Accessed = MemoryLocation::getOrNone(cast<Instruction>(U.getUser()));
    return Accessed && Accessed->Ptr == &Element &&
           Accessed->Size.isPrecise() &&
           int64_t(Accessed->Size.getValue()) <= Room;
  });
}

/// Whether every use of \p V is safe given only that it is at most \p Most.
static bool needsOnlyBound(const Value *V, uint64_t Most, PointerKinds &Kinds,
                           unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  return decidesNothing(V, Kinds) || all_of(V->users(), [&](const User *U) {
           if (isa<ZExtInst, PHINode>(U))
             return Depth != Deepest &&
                    needsOnlyBound(U, Most, Kinds, Depth + 1);
           const auto *Element = dyn_cast<GetElementPtrInst>(U);
           return Element && staysInObject(*Element, Most);
         });
}

/// Whether arithmetic takes one slot more than the jump and its two moves.
static bool isStep(const Choice &C) {
  Value *Compared = C.Compare->getOperand(0);
  return match(C.IfTrue, m_Power2()) && match(C.IfFalse, m_Zero()) &&
         C.Compare->hasOneUse() && C.Compare->isUnsigned() &&
         match(C.Compare->getOperand(1), m_ConstantInt()) &&
         (Compared->getType()->getIntegerBitWidth() <= 32 ||
          C.Compare->hasSameSign());
}

/// The steps that depend on \p First, as those of a logarithm do. Each doubles
/// the verifier's paths. Returns none if an access may need what they teach it.
static SmallVector<Choice> findCascade(const Choice &First,
                                       PointerKinds &Kinds) {
  constexpr size_t MostVisited = 64;
  SmallVector<Choice> Steps = {First};
  SmallSetVector<Value *, 16> Reached;
  Reached.insert(First.I);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (User *U : Reached[Next]->users()) {
      const APInt *Most = nullptr;
      if (Next == MostVisited)
        return {};
      if (match(U, m_UMin(m_Value(), m_APInt(Most)))) {
        if (!needsOnlyBound(U, Most->getLimitedValue(), Kinds))
          return {};
      } else if (isa<ICmpInst>(U) && U->hasOneUse()) {
        std::optional<Choice> C =
            matchChoice(*cast<Instruction>(U->user_back()));
        if (!C || !isStep(*C))
          return {};
        if (Reached.insert(C->I))
          Steps.push_back(*C);
      } else if (isa<BinaryOperator, ZExtInst, TruncInst, PHINode>(U)) {
        Reached.insert(U);
      } else {
        return {};
      }
    }
  return Steps;
}

/// The most that \p V can be. A step of a logarithm shifts it down only where
/// it is large.
static uint64_t getMost(Value *V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  Value *Before;
  uint64_t Limit, Count;
  if (Depth != Deepest &&
      match(V, m_LShr(m_Value(Before),
                      m_Select(m_SpecificICmp(CmpInst::ICMP_UGT,
                                              m_Deferred(Before),
                                              m_ConstantInt(Limit)),
                               m_ConstantInt(Count), m_Zero()))) &&
      Count < 64)
    return std::max(Limit, getMost(Before, Depth + 1) >> Count);
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number ? Number->getZExtValue()
                : maxUIntN(V->getType()->getIntegerBitWidth());
}

/// Whether the sign of a 32-bit difference tells the result. The JITs make less
/// of that than of a 64-bit one.
static bool fitsInWord(ICmpInst &Compare) {
  return Compare.isUnsigned() && all_of(Compare.operand_values(), [](Value *V) {
           return V->getType()->isIntegerTy(32) && isUInt<31>(getMost(V));
         });
}

/// A 64-bit value whose sign bit says whether A < B.
static Value *buildLessThan(IRBuilder<> &B, Value *X, Value *Y, bool IsSigned,
                            bool HaveSameSign) {
  Value *Difference = B.CreateSub(B.CreateIntCast(X, B.getInt64Ty(), IsSigned),
                                  B.CreateIntCast(Y, B.getInt64Ty(), IsSigned));
  // The verifier would forget a setting that is negated, and not multiplied.
  if (match(X, m_Zero()) && !kernelHas(Capability::BoundedNegation))
    Difference = createPassthrough(B, Difference);
  // The difference's sign is the answer unless the operands' signs differ.
  if (HaveSameSign || X->getType()->getIntegerBitWidth() < 64)
    return Difference;
  return B.CreateXor(Difference,
                     B.CreateAnd(B.CreateXor(X, Y),
                                 B.CreateXor(Difference, IsSigned ? X : Y)));
}

/// 1 if the comparison comes out as \p Wanted, else 0.
static Value *buildBit(IRBuilder<> &B, const ICmpInst &Compare, bool InWord,
                       bool Wanted = true) {
  Value *X = Compare.getOperand(0), *Y = Compare.getOperand(1);
  CmpInst::Predicate Predicate =
      Wanted ? Compare.getPredicate() : Compare.getInversePredicate();
  if (Compare.isEquality()) {
    bool IsEqual = Predicate == CmpInst::ICMP_EQ;
    X = match(Y, m_Zero()) ? X : B.CreateXor(X, Y);
    Y = ConstantInt::get(X->getType(), IsEqual);
    Predicate = IsEqual ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGT;
  }
  bool IsInverse = CmpInst::isNonStrictPredicate(Predicate);
  if (IsInverse)
    Predicate = CmpInst::getInversePredicate(Predicate);
  if (ICmpInst::isGT(Predicate))
    std::swap(X, Y);
  Value *Bit =
      InWord ? B.CreateLShr(B.CreateSub(X, Y), 31)
             : B.CreateLShr(buildLessThan(B, X, Y, CmpInst::isSigned(Predicate),
                                          Compare.hasSameSign() &&
                                              !Compare.isEquality()),
                            63);
  return IsInverse ? B.CreateXor(Bit, 1) : Bit;
}

static void compute(const Choice &C, bool InWord) {
  IRBuilder<> B(C.I);
  Value *Result =
      B.CreateZExtOrTrunc(buildBit(B, *C.Compare, InWord), C.I->getType());
  Value *Step =
      match(C.IfFalse, m_Zero()) ? C.IfTrue : B.CreateSub(C.IfTrue, C.IfFalse);
  // The verifier has no bounds for a product with a negative number.
  bool Falls = match(Step, m_Negative());
  if (Falls)
    Step = B.CreateNeg(Step);
  if (!match(Step, m_One()))
    Result = B.CreateMul(Result, Step);
  if (Falls)
    Result = B.CreateSub(C.IfFalse, Result);
  else if (!match(C.IfFalse, m_Zero()))
    Result = B.CreateAdd(Result, C.IfFalse);
  C.I->replaceAllUsesWith(Result);
  RecursivelyDeleteTriviallyDeadInstructions(C.I);
}

/// In `if (x & bit) hash ^= key`, makes a mask of the bit. Nothing follows from
/// such a jump, and no processor can predict it.
static bool maskByBit(const Choice &C) {
  bool Wanted = !match(C.IfTrue, m_Zero());
  Value *Key = Wanted ? C.IfTrue : C.IfFalse;
  if (isa<Constant>(Key) || !match(Wanted ? C.IfFalse : C.IfTrue, m_Zero()) ||
      !C.Compare->hasOneUse() ||
      !(match(C.Compare, m_ICmp(m_And(m_Value(), m_Value()), m_Zero())) ||
        decomposeBitTest(C.Compare)) ||
      !all_of(C.I->users(),
              [](User *U) { return match(U, m_Xor(m_Value(), m_Value())); }))
    return false;
  if (needsBounds(*C.I))
    return false;
  noteRewrite(NumComputed, *C.I);
  IRBuilder<> B(C.I);
  Value *Mask = B.CreateNeg(buildBit(B, *C.Compare, /*InWord=*/false, Wanted));
  // The choice would have kept poison in the key from its users.
  C.I->replaceAllUsesWith(
      B.CreateAnd(B.CreateTrunc(Mask, Key->getType()), B.CreateFreeze(Key)));
  return true;
}

/// Whether \p Cond only raises or lowers flags that go round a loop untested.
static bool onlyUpdatesFlags(Value *Cond) {
  return all_of(Cond->users(), [](User *U) {
    if (match(U, m_Not(m_Value())))
      return onlyUpdatesFlags(U);
    return match(U, m_LogicalOp()) &&
           any_of(U->operand_values(), IsaPred<PHINode>) && isCarriedFlag(*U);
  });
}

/// The branches and choices that the flags after \p Cond decide.
static unsigned countTests(const Instruction &Cond) {
  unsigned Tests = 0;
  for (const Value *Flag :
       findDerived<PHINode, SelectInst, BinaryOperator, CastInst, ICmpInst>(
           &Cond))
    Tests += count_if(Flag->users(), [](const User *U) {
      return isa<BranchInst, SwitchInst, CallBase, StoreInst>(U) ||
             (isa<SelectInst>(U) && !U->getType()->isIntegerTy(1));
    });
  return Tests;
}

/// In `seen |= text[i] == '/'`, jumps would have the verifier walk the later
/// rounds for each state of the flags.
static bool computeFlag(Instruction &I) {
  Value *Element;
  if (!match(&I, m_ICmp(m_Value(Element), m_ConstantInt())) ||
      !isa<LoadInst>(Element) ||
      Element->getType()->getIntegerBitWidth() > 32 || I.use_empty() ||
      !onlyUpdatesFlags(&I) ||
      isFrozen(getUnderlyingObject(getLoadStorePointerOperand(Element))) ||
      mayNeedBounds(*Element))
    return false;
  // A second test of a flag may rely on the first.
  Function &F = *I.getFunction();
  if (countTests(I) > 1) {
    if (!mayGetRemedy(F) || needs(F, Remedy::ForgetNothing))
      return false;
    noteForgetful(F);
  }
  noteRewrite(NumComputed, I);
  IRBuilder<> B(&I);
  I.replaceAllUsesWith(B.CreateTrunc(
      buildBit(B, cast<ICmpInst>(I), /*InWord=*/false), I.getType()));
  return true;
}

PreservedAnalyses ComputeComparisonsPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  constexpr size_t FewestInCascade = 3;
  SmallVector<Choice> Others;
  SmallVector<WeakTrackingVH> Replaced;
  SmallSetVector<Instruction *, 8> Chosen;
  PointerKinds Kinds;
  for (Instruction &I : instructions(F)) {
    if (computeFlag(I))
      Replaced.push_back(&I);
    std::optional<Choice> C = matchChoice(I);
    if (!C || Chosen.contains(&I) || comparesPointers(*C->Compare, Kinds))
      continue;
    if (maskByBit(*C)) {
      Replaced.push_back(&I);
    } else if (SmallVector<Choice> Steps;
               isStep(*C) && !F.hasOptSize() &&
               (Steps = findCascade(*C, Kinds)).size() >= FewestInCascade) {
      for (const Choice &Step : Steps)
        Chosen.insert(Step.I);
    } else if (isShort(*C) && decidesNothing(&I, Kinds)) {
      Chosen.insert(&I);
    } else {
      Others.push_back(*C);
    }
  }
  for (const Choice &Term : findTallies(F, Others, Kinds, FAM)) {
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemark("bpf-verifier", "BranchFree", Term.I)
             << "computed a comparison without a jump, so that the "
                "verifier has fewer paths to follow";
    });
    Chosen.insert(Term.I);
  }
  // Each step is judged while those before it are still choices.
  auto InWord = map_to_vector(Chosen, [&](Instruction *I) {
    return HasAlu32 && fitsInWord(*matchChoice(*I)->Compare);
  });
  for (auto [I, Fits] : zip(Chosen, InWord)) {
    noteRewrite(NumComputed, *I);
    compute(*matchChoice(*I), Fits);
  }
  return !RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced) &&
                 Chosen.empty()
             ? PreservedAnalyses::all()
             : PreservedAnalyses::allInSet<CFGAnalyses>();
}
