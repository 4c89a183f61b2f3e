//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cheapest way that works is taken: computing the value again below its
// check, a mask, or a clamp.
//
//===----------------------------------------------------------------------===//

#include "Repair/Gaps.h"
#include "Analysis/LinearForm.h"
#include "CORE/Relocation.h"
#include "Repair/Barriers.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr unsigned MaxRecomputeDepth = 4;

static ConstantRange scale(const ConstantRange &Index, const Term &T) {
  return (T.IsSigned ? Index.sextOrTrunc(64) : Index.zextOrTrunc(64))
      .multiply(APInt(64, T.Scale, /*isSigned=*/true));
}

/// The verifier cannot bound the product of a negative number that it does not
/// know exactly.
static ConstantRange scaleForVerifier(const ConstantRange &Index, const Term &T,
                                      Repairer &R) {
  bool MayBeNegative = T.Scale < 0 || (T.IsSigned && !Index.isAllNonNegative());
  if (T.Scale != 1 && MayBeNegative &&
      !R.Verifier.isConstantOnEachPath(T.Index))
    return ConstantRange::getFull(64);
  return scale(Index, T);
}

ConstantRange GapCloser::getRange(Ranges &View, const Quantity &Q) {
  ConstantRange Sum(APInt(64, 0));
  for (const Term &T : Q.Terms) {
    // A constant keeps no secret, wherever it was added.
    bool IsCurrent = &View == &R.Truth || !T.UsedIn ||
                     R.Verifier.isConstantOnEachPath(T.Index);
    ConstantRange Index =
        View.getRange(T.Index, IsCurrent ? Q.At : Position{T.UsedIn});
    Sum = Sum.add(&View == &R.Truth ? scale(Index, T)
                                    : scaleForVerifier(Index, T, R));
  }
  return Sum;
}

/// Tries harder than the ranges do to bring each end within \p Wanted.
SignedRange GapCloser::getTrueBounds(const Quantity &Q, SignedRange Wanted) {
  SignedRange True = getRange(R.Truth, Q);
  if (Wanted.contains(True))
    return True;
  LinearProver Prover(R.Truth, Q.At);
  LinearForm Sum;
  for (const Term &T : Q.Terms)
    Sum.add(T.Index->getType()->getIntegerBitWidth() < 64
                ? Prover.getExactForm(T.Index, T.IsSigned)
                : Prover.getModularForm(T.Index),
            T.Scale);
  // The form equals the quantity only if it does not wrap round.
  int64_t Floor = std::min<int64_t>(Wanted.Min, 0);
  if (!Prover.isNonNegative(Sum - Floor) ||
      !Prover.isNonNegative(LinearForm(Wanted.Max) - Sum))
    return True;
  int64_t Min = Prover.isNonNegative(Sum - Wanted.Min) ? Wanted.Min : Floor;
  int64_t Max =
      *partition_point(seq_inclusive(Min, Wanted.Max), [&](int64_t C) {
        return C != Wanted.Max && !Prover.isNonNegative(LinearForm(C) - Sum);
      });
  return {std::max(Min, True.Min), std::min(Max, True.Max)};
}

std::optional<Gap> GapCloser::findGap(const Quantity &Q, SignedRange Needed) {
  SignedRange Known = getRange(R.Verifier, Q);
  if (Needed.contains(Known) || Needed.Min > Needed.Max)
    return std::nullopt;
  SignedRange True = getTrueBounds(Q, Needed);
  if (True.Min > True.Max)
    return std::nullopt;
  if (Needed.contains(True))
    return Gap{Known, Needed, True};
  // The verifier may find the upper bound by following paths.
  if (Known.Min >= 0 && Known.Min < Needed.Min && True.Min >= Needed.Min)
    return Gap{Known, {Needed.Min, Known.Max}, True};
  return std::nullopt;
}

/// Where nothing says what is needed, a true bound within \p Largest is taken
/// to be meant.
std::optional<Gap> GapCloser::findAnyGap(const Quantity &Q, int64_t Largest,
                                         bool NeedsMin) {
  SignedRange Useful(-Largest, Largest);
  SignedRange Known = getRange(R.Verifier, Q);
  SignedRange True = getTrueBounds(Q, Useful);
  SignedRange Needed(NeedsMin ? True.Min : std::min<int64_t>(True.Min, 0),
                     True.Max);
  if (True.Min > True.Max || !Useful.contains(True) || Needed.contains(Known))
    return std::nullopt;
  return Gap{Known, Needed, True};
}

/// If the original stayed, machine passes would merge the copy with it.
static bool isCheapToRecompute(const Value *V) {
  return V->hasOneUse() && isa<BinaryOperator, ZExtInst, SExtInst>(V) &&
         !cast<Instruction>(V)->isIntDivRem();
}

/// What the verifier would know of \p V if it were computed again in \p BB.
ConstantRange GapCloser::getRecomputedRange(Value *V, BasicBlock *BB,
                                            unsigned Depth) {
  ConstantRange Known = R.Verifier.getRange(V, {BB});
  if (Depth == MaxRecomputeDepth || !isCheapToRecompute(V))
    return Known;
  ConstantRange Fresh =
      R.Verifier.applyVerifierRule(*cast<Instruction>(V), [&](Value *Operand) {
        return getRecomputedRange(Operand, BB, Depth + 1);
      });
  return Fresh.isSizeStrictlySmallerThan(Known) ? Fresh : Known;
}

Value *GapCloser::recompute(Value *V, IRBuilderBase &Builder, unsigned Depth) {
  BasicBlock *BB = Builder.GetInsertBlock();
  if (isa<Constant>(V))
    return V;
  if (getRecomputedRange(V, BB, Depth) == R.Verifier.getRange(V, {BB}))
    return createPassthrough(Builder, V);
  SmallVector<Value *, 2> Operands;
  for (Value *Operand : cast<Instruction>(V)->operand_values())
    Operands.push_back(recompute(Operand, Builder, Depth + 1));
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (auto [Slot, Operand] : zip(Copy->operands(), Operands))
    Slot.set(Operand);
  return Builder.Insert(Copy);
}

/// Returns the quantity as a 64-bit value whose bounds are known, and leaves
/// them in \p G. In the survey it returns null.
Value *GapCloser::close(const Quantity &Q, Gap &G, Instruction *Before,
                        StringRef What) {
  if (IsSurvey) {
    for (const Term &T : Q.Terms)
      Lacking.push_back(T.Index);
    G.Known = G.True;
    return nullptr;
  }

  ConstantRange Fresh(APInt(64, 0));
  for (const Term &T : Q.Terms)
    Fresh = Fresh.add(
        scaleForVerifier(getRecomputedRange(T.Index, Q.At.Block, 0), T, R));
  bool Recompute = G.Needed.contains(Fresh);
  IRBuilder<> Builder(Before);
  Value *Sum = nullptr;
  for (const Term &T : Q.Terms) {
    Value *V = Recompute ? recompute(T.Index, Builder, 0) : T.Index;
    V = Builder.CreateIntCast(V, Builder.getInt64Ty(), T.IsSigned);
    if (T.Scale != 1)
      V = Builder.CreateMul(V, Builder.getInt64(T.Scale));
    Sum = Sum ? Builder.CreateAdd(Sum, V) : V;
  }
  if (Recompute) {
    R.remark(*Before, "MovedBelowCheck",
             "computed " + What + " below its check");
    G.Known = Fresh;
    // Selection would move a constant term to the access.
    return isa<Constant>(Q.Terms.back().Index) ? createPassthrough(Builder, Sum)
                                               : Sum;
  }

  // A limit must be as aligned as the values that it stands for.
  int64_t Unit =
      int64_t(1) << std::min(
          computeKnownBits(Sum, F.getDataLayout()).countMinTrailingZeros(), 3u);
  int64_t Min = alignTo(G.True.Min, Unit), Max = G.True.Max & -Unit;
  bool IsSigned = G.True.Min < 0;
  int64_t Mask = NextPowerOf2(Max) - 1;
  if (!IsSigned && G.Needed.contains({0, Mask & -Unit})) {
    Sum = Builder.CreateAnd(createPassthrough(Builder, Sum), Mask);
    G.Known = {0, Mask & -Unit};
  } else {
    if (G.Known.Max > G.Needed.Max || (G.Known.Min < 0 && !IsSigned)) {
      Sum = createClamp(Builder, Sum,
                        IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, Max);
      G.Known = {IsSigned ? G.Known.Min : std::max<int64_t>(G.Known.Min, 0),
                 Max};
    }
    if (G.Known.Min < G.Needed.Min) {
      Sum = createClamp(Builder, Sum,
                        IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, Min);
      G.Known.Min = Min;
    }
  }
  R.remark(*Before, "BoundRestored",
           "showed the verifier that " + What + " is between " +
               Twine(G.True.Min) + " and " + Twine(G.True.Max));
  return Sum;
}
