//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decides which tallies are computed without jumps.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Tallies.h"
#include "Analysis/Helpers.h"
#include "Analysis/PointerKind.h"
#include "Expand/Queries.h"
#include "Kernel/Prototypes.h"
#include "Kernel/Symbols.h"
#include "Support/Remedies.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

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
static bool mayStartAsPointer(const Value *Origin, PointerKinds &Kinds) {
  if (!Origin->getType()->isIntegerTy(64))
    return Origin->getType()->isPointerTy();
  const auto *Load = dyn_cast<LoadInst>(Origin);
  if (!Load)
    return isa<CallBase>(Origin) && !isa<IntrinsicInst>(Origin) &&
           !Kinds.getPossibleKinds(Origin).empty();
  const Value *From = Load->getPointerOperand();
  if (const auto *Variable = dyn_cast<AllocaInst>(getUnderlyingObject(From)))
    return holdsPointers(*Variable);
  return Kinds.getPossibleKinds(From).overlaps(
      {PointerKind::Context, PointerKind::Kernel});
}

static bool mayBePointer(const Value *V, PointerKinds &Kinds) {
  if (!V->getType()->isIntegerTy(64))
    return false;
  SmallVector<const Value *> Origins;
  return !findOrigins(V, Origins) || any_of(Origins, [&](const Value *Origin) {
    return mayStartAsPointer(Origin, Kinds);
  });
}

bool bpf::decidesNothing(const Value *V, PointerKinds &Kinds, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  return all_of(V->users(), [&](const User *U) {
    if (const auto *Store = dyn_cast<StoreInst>(U))
      return !Kinds.getPossibleKinds(Store->getPointerOperand())
                  .contains(PointerKind::Stack);
    if (const auto *Return = dyn_cast<ReturnInst>(U))
      return !isWalkedWithCaller(*Return->getFunction()) &&
             !(isa<BinaryOperator>(V) &&
               mayHaveResultRange(*Return->getFunction()));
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
/// term's loop end, as an offset into a packet or an object of the kernel's, or
/// as a size. Or a test of the sum may stand for the term's own, as `errors ==
/// 0` does.
static bool needsExactSum(const Choice &Term, const Loop *Around,
                          PointerKinds &Kinds) {
  constexpr size_t MostVisited = 256;
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(Term.I);
  bool IsTested = false, IsSize = false;
  for (size_t I = 0; I != Reached.size() && I != MostVisited; ++I)
    for (const Use &Operand : Reached[I]->uses()) {
      const auto *U = cast<Instruction>(Operand.getUser());
      if (isa<GetElementPtrInst>(U) &&
          (Kinds.getKind(U) == PointerKind::Packet || isKernelObject(U)))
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

/// Whether the term tests an addition for overflow, as in a checksum, and goes
/// into no address.
static bool isCarry(const Choice &Term) {
  return match(Term.Compare,
               m_UAddWithOverflow(m_Value(), m_Value(), m_Value())) &&
         Term.Compare->getOperand(0)->getType()->getIntegerBitWidth() >= 32 &&
         none_of(findDerived<BinaryOperator, CastInst, PHINode>(Term.I),
                 [](const Value *Sum) {
                   return any_of(Sum->users(), IsaPred<GetElementPtrInst>);
                 });
}

/// Whether jumps leave the verifier so few sums that it can walk them all.
static bool haveFewSums(ArrayRef<Choice> Terms, const LoopInfo &Loops,
                        ScalarEvolution &Evolution) {
  constexpr uint64_t MostForks = 32, MostWeights = 4;
  SmallPtrSet<const Value *, 8> Weights;
  uint64_t Forks = 0;
  for (const Choice &Term : Terms) {
    if (!isa<Constant>(Term.IfTrue) ||
        any_of(Term.I->users(), IsaPred<ShlOperator>))
      return false;
    Weights.insert(Term.IfTrue);
    // A flag has two states, however often it is set.
    if (all_of(Term.I->users(), IsaPred<PossiblyDisjointInst>))
      continue;
    uint64_t Rounds = 1;
    for (const Loop *L = Loops.getLoopFor(Term.I->getParent()); L;
         L = L->getParentLoop())
      Rounds *= Evolution.getSmallConstantMaxTripCount(L);
    if (!Rounds || Rounds > MostForks)
      return false;
    Forks += Rounds;
  }
  return Forks <= MostForks && Weights.size() <= MostWeights;
}

SmallVector<Choice> bpf::findTallies(Function &F, ArrayRef<Choice> Choices,
                                     PointerKinds &Kinds,
                                     FunctionAnalysisManager &FAM) {
  // Fewer forks than this do the verifier no harm.
  constexpr size_t FewestForks = 8;
  auto GetLoop = [&](const Choice &C) {
    return FAM.getResult<LoopAnalysis>(F).getLoopFor(C.I->getParent());
  };
  SmallVector<Choice> Terms, Deciding;
  for (const Choice &C : make_filter_range(Choices, isTerm)) {
    if (needsExactSum(C, GetLoop(C), Kinds) ||
        any_of(C.Compare->operand_values(),
               [&](const Value *V) { return mayBePointer(V, Kinds); }))
      continue;
    if (isCarry(C) || decidesNothing(C.I, Kinds))
      Terms.push_back(C);
    else if (!needs(F, Remedy::ForgetNothing) &&
             !searchesKnownNumbers(C, GetLoop(C)))
      Deciding.push_back(C);
  }
  if (Terms.size() + Deciding.size() < FewestForks &&
      none_of(concat<Choice>(Terms, Deciding), GetLoop))
    return {};
  // The model may not get far enough to see that an access needs those sums. A
  // large function has mostly been tuned to load with its jumps.
  constexpr unsigned MostInstructions = 2000;
  if (!Deciding.empty() &&
      !needs(F, Remedy::ForgetMore | Remedy::CheckAccesses) &&
      (F.getInstructionCount() > MostInstructions ||
       haveFewSums(Deciding, FAM.getResult<LoopAnalysis>(F),
                   FAM.getResult<ScalarEvolutionAnalysis>(F))))
    Deciding.clear();
  Terms.append(Deciding);
  if (!Deciding.empty())
    noteForgetful(F);
  return Terms;
}
