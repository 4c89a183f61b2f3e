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
#include "Analysis/Helpers.h"
#include "Analysis/ObjectExtent.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/ProgramTypes.h"
#include "Kernel/Prototypes.h"
#include "Kernel/Symbols.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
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

namespace {
/// `I` is `IfTrue` where `Compare` holds, else `IfFalse`.
struct Choice {
  Instruction *I;
  ICmpInst *Compare;
  Value *IfTrue, *IfFalse;
};
} // namespace

/// To the verifier, some numbers of the IR are pointers, which it lets no one
/// compute with.
static bool comparesPointers(const ICmpInst &Compare, PointerKinds &Kinds) {
  PointerKind Left = Kinds.getKind(Compare.getOperand(0)),
              Right = Kinds.getKind(Compare.getOperand(1));
  // A packet's length has that kind too, but is compared with a number.
  return Left == Right && Left != PointerKind::Scalar &&
         Left != PointerKind::Unknown;
}

/// Whether the program stores a pointer into \p Variable.
static bool holdsPointers(const AllocaInst &Variable) {
  return any_of(findDerived<GetElementPtrInst, PHINode>(&Variable),
                [](const Value *Address) {
                  return any_of(Address->users(), [](const User *U) {
                    return isa<StoreInst>(U) &&
                           (U->getOperand(0)->getType()->isPointerTy() ||
                            isa<PtrToIntOperator>(U->getOperand(0)));
                  });
                });
}

/// The arguments of a tracing program and the fields of kernel objects may be
/// pointers, whatever they are loaded as.
static bool mayLoadPointer(const Value *V, PointerKinds &Kinds) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->getType()->isIntegerTy(64))
    return false;
  const Value *From = Load->getPointerOperand();
  if (const auto *Variable = dyn_cast<AllocaInst>(getUnderlyingObject(From)))
    return holdsPointers(*Variable);
  return Kinds.getPossibleKinds(From).overlaps(
      {PointerKind::Context, PointerKind::Kernel});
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

static bool checksResult(const Function &F) {
  std::optional<ProgramKind> Kind = getProgramKind(F.getSection());
  return Kind && getReturnRange(*Kind, NewestKernel);
}

/// Whether the value only ends up in memory or in a program's result. A sum has
/// wider bounds than jumps would show, so it may be no result that is checked.
static bool decidesNothing(const Value *V, PointerKinds &Kinds,
                           unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  return all_of(V->users(), [&](const User *U) {
    if (const auto *Store = dyn_cast<StoreInst>(U))
      return !Kinds.getPossibleKinds(Store->getPointerOperand())
                  .contains(PointerKind::Stack);
    if (const auto *Return = dyn_cast<ReturnInst>(U))
      return !isWalkedWithCaller(*Return->getFunction()) &&
             !(isa<BinaryOperator>(V) && checksResult(*Return->getFunction()));
    return isa<BinaryOperator, ZExtInst, SExtInst, TruncInst, PHINode>(U) &&
           Depth != Deepest && decidesNothing(U, Kinds, Depth + 1);
  });
}

static bool isAccumulation(const Value *V) {
  const auto *Op = dyn_cast<BinaryOperator>(V);
  return Op && is_contained({Instruction::Add, Instruction::Sub,
                             Instruction::Or, Instruction::Xor},
                            Op->getOpcode());
}

/// Whether the choice is a term that is only added to something.
static bool isTerm(const Choice &C) {
  auto IsIndependent = [](Value *V) {
    return match(V, m_ConstantInt()) ||
           match(V, m_Shl(m_ConstantInt(), m_Value()));
  };
  return IsIndependent(C.IfTrue) && IsIndependent(C.IfFalse) &&
         all_of(C.I->users(), [](const User *U) {
           return isAccumulation(U) || (match(U, m_Shl(m_Value(), m_Value())) &&
                                        all_of(U->users(), isAccumulation));
         });
}

static bool wantsConstants(const CallBase &Call) {
  if (const Function *Callee = Call.getCalledFunction())
    return isKernelSymbol(*Callee);
  const HelperPrototype *Helper = getPrototype(getHelper(&Call));
  return Helper && any_of(Helper->Arguments, [](const HelperArgument &A) {
           return A.Takes == HelperArgument::AllocationSize;
         });
}

static std::optional<SizeArgument> asSize(const Use &U) {
  for (SizeArgument Size : getSizeArguments(getHelper(U.getUser())))
    if (Size.Index == U.getOperandNo())
      return Size;
  return std::nullopt;
}

/// Whether \p V goes into an address or a size, with no mask on the way.
static bool isUnmaskedIndex(const Value *V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  while (!Depth && isa<CastInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  return !isa<Constant>(V) && any_of(V->uses(), [&](const Use &U) {
    const User *Next = U.getUser();
    return isa<GetElementPtrInst>(Next) || asSize(U) ||
           (isa<OverflowingBinaryOperator, CastInst, PHINode>(Next) &&
            Depth != Deepest && isUnmaskedIndex(Next, Depth + 1));
  });
}

/// Whether the verifier needs the exact sum that jumps leave it: to see the
/// term's loop end, as an offset into a packet, or as a size. Or a test of the
/// sum may stand for the term's own, as `errors == 0` does.
static bool needsExactSum(const Choice &Term, const Loop *Around,
                          PointerKinds &Kinds) {
  constexpr size_t MostVisited = 256;
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(Term.I);
  bool IsTested = false, IsSize = false;
  for (size_t I = 0; I != Reached.size() && I != MostVisited; ++I)
    for (const Use &Operand : Reached[I]->uses()) {
      const auto *U = cast<Instruction>(Operand.getUser());
      if (isa<GetElementPtrInst>(U) && Kinds.getKind(U) == PointerKind::Packet)
        return true;
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && wantsConstants(*Call))
        return true;
      if (isa<ICmpInst, SwitchInst>(U) && Around && Around->contains(U))
        return true;
      IsTested |= isa<ICmpInst, SwitchInst>(U);
      if (std::optional<SizeArgument> Size = asSize(Operand))
        IsSize |= !Size->MayBeZero;
      if (isa<BinaryOperator, CastInst, PHINode>(U))
        Reached.insert(U);
    }
  return IsTested &&
         (IsSize || (!Around &&
                     any_of(Term.Compare->operand_values(), [](const Value *V) {
                       return isUnmaskedIndex(V);
                     })));
}

/// Whether the term is one of several that test the same number against known
/// ones. The verifier then sees which exclude each other, and has few paths.
static bool searchesKnownNumbers(const Choice &Term, const Loop *Around) {
  constexpr unsigned FewestTests = 4;
  auto IsKnown = [](const Value *V) {
    const auto *Load =
        dyn_cast<LoadInst>(isa<CastInst>(V) ? cast<User>(V)->getOperand(0) : V);
    return Load ? isFrozen(getUnderlyingObject(Load->getPointerOperand()))
                : isa<Constant>(V);
  };
  auto TestsAgainstKnown = [&](const User *U) {
    return isa<ICmpInst>(U) && any_of(U->operand_values(), IsKnown);
  };
  return TestsAgainstKnown(Term.Compare) &&
         any_of(Term.Compare->operand_values(), [&](const Value *V) {
           return !IsKnown(V) &&
                  (Around ? Around->isLoopInvariant(V)
                          : count_if(V->users(), TestsAgainstKnown) >=
                                FewestTests);
         });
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

/// 1 if the comparison holds, else 0.
static Value *buildBit(IRBuilder<> &B, const ICmpInst &Compare, bool InWord) {
  Value *X = Compare.getOperand(0), *Y = Compare.getOperand(1);
  CmpInst::Predicate Predicate = Compare.getPredicate();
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

PreservedAnalyses ComputeComparisonsPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  // Fewer forks than this do the verifier no harm.
  constexpr size_t FewestInTally = 8;
  constexpr size_t FewestInCascade = 3;
  SmallVector<Choice> Terms;
  SmallSetVector<Instruction *, 8> Chosen;
  size_t Forks = 0;
  bool MayLoseBounds = false;
  PointerKinds Kinds;
  for (Instruction &I : instructions(F)) {
    std::optional<Choice> C = matchChoice(I);
    if (!C || Chosen.contains(&I) || comparesPointers(*C->Compare, Kinds))
      continue;
    if (SmallVector<Choice> Steps;
        isStep(*C) && !F.hasOptSize() &&
        (Steps = findCascade(*C, Kinds)).size() >= FewestInCascade) {
      for (const Choice &Step : Steps)
        Chosen.insert(Step.I);
    } else if (isShort(*C) && decidesNothing(&I, Kinds)) {
      Chosen.insert(&I);
    } else if (isTerm(*C)) {
      const Loop *Around =
          FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent());
      bool Decides = !decidesNothing(&I, Kinds);
      if (needsExactSum(*C, Around, Kinds) ||
          (Decides && (needs(F, Remedy::KeepCursors) ||
                       searchesKnownNumbers(*C, Around))) ||
          any_of(C->Compare->operand_values(),
                 [&](const Value *V) { return mayLoadPointer(V, Kinds); }))
        continue;
      Terms.push_back(*C);
      MayLoseBounds |= Decides;
      Forks += Around ? FewestInTally : 1;
    }
  }
  if (Forks >= FewestInTally && MayLoseBounds)
    noteForgetful(F);
  if (Forks >= FewestInTally)
    for (const Choice &C : Terms) {
      FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
        return OptimizationRemark("bpf-verifier", "BranchFree", C.I)
               << "computed a comparison without a jump, so that the "
                  "verifier has fewer paths to follow";
      });
      Chosen.insert(C.I);
    }
  // Each step is judged while those before it are still choices.
  auto InWord = map_to_vector(Chosen, [&](Instruction *I) {
    return HasAlu32 && fitsInWord(*matchChoice(*I)->Compare);
  });
  for (auto [I, Fits] : zip(Chosen, InWord)) {
    noteRewrite(NumComputed, *I);
    compute(*matchChoice(*I), Fits);
  }
  return Chosen.empty() ? PreservedAnalyses::all()
                        : PreservedAnalyses::allInSet<CFGAnalyses>();
}
