//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds each offset, size and limit of a loop that the verifier needs a bound
// for and will not have. If the program itself implies the bound, it is
// established again on the value that is used, by instructions that change
// nothing when the program runs.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Analysis/LinearForm.h"
#include "Analysis/ObjectExtent.h"
#include "CORE/Relocation.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::bpf;

/// No bound beyond this is of use for an object of unknown size or for a loop.
static constexpr int64_t LargestUsefulBound = 1 << 16;
/// A pointer into the packet gains nothing from a check if its offset may
/// exceed 0xffff. This leaves room for the constant part.
static constexpr int64_t LargestPacketOffset = 0xfeff;
static constexpr unsigned MaxRecomputeDepth = 4;

namespace {
/// Signed bounds, both included.
struct Interval {
  int64_t Min, Max;

  Interval(int64_t Min, int64_t Max) : Min(Min), Max(Max) {}
  Interval(const ConstantRange &R)
      : Min(R.getSignedMin().getSExtValue()),
        Max(R.getSignedMax().getSExtValue()) {}
  bool contains(Interval Other) const {
    return Min <= Other.Min && Other.Max <= Max;
  }
};

/// A value, extended to 64 bits and scaled in the block \p UsedIn.
struct Term {
  Value *Index;
  int64_t Scale;
  BasicBlock *UsedIn;
  bool IsSigned = true;
};

/// A sum of terms that needs a bound.
struct Quantity {
  SmallVector<Term, 2> Terms;
  Position At;
};

/// What the verifier will know of a quantity, needs to, and could be shown.
struct Gap {
  Interval Known, Needed, True;
};

class BoundsRepair {
public:
  BoundsRepair(Function &F, Repairer &R) : F(F), R(R) {}
  void run();

private:
  void visitFunction();
  void visitPacketOffset(GetElementPtrInst &GEP);
  std::optional<int64_t> visitAddress(Use &U, std::optional<int64_t> Size);
  bool addBias(Quantity &Q, int64_t &Constant);
  void visitBuffer(CallBase &Call, SizeArgument Size);
  void visitLoop(const Loop &L);
  void visitLimit(Use &U, const Loop &L, CmpInst::Predicate Continues);

  ConstantRange getRange(Ranges &View, const Quantity &Q);
  Interval getTrueBounds(const Quantity &Q, Interval Wanted);
  std::optional<Gap> findGap(const Quantity &Q, Interval Needed);
  std::optional<Gap> findAnyGap(const Quantity &Q, bool NeedsMin = false);
  Value *close(const Quantity &Q, Gap &G, Instruction *Before, StringRef What);
  ConstantRange getRecomputedRange(Value *V, BasicBlock *BB, unsigned Depth);
  Value *recompute(Value *V, IRBuilderBase &Builder, unsigned Depth);

  Function &F;
  Repairer &R;
  /// The first visit only collects these values, in the hope that restating
  /// their checks will do.
  bool IsSurvey = true;
  SmallVector<Value *> Lacking;
  /// The pointers that have been made to stand for a GEP, and their offsets.
  DenseMap<Value *, SmallVector<std::pair<Value *, Interval>, 1>> Bounded;
};
} // namespace

static ConstantRange scale(const ConstantRange &Index, const Term &T) {
  return (T.IsSigned ? Index.sextOrTrunc(64) : Index.zextOrTrunc(64))
      .multiply(APInt(64, T.Scale, /*isSigned=*/true));
}

ConstantRange BoundsRepair::getRange(Ranges &View, const Quantity &Q) {
  ConstantRange Sum(APInt(64, 0));
  for (const Term &T : Q.Terms) {
    // A constant keeps no secret, wherever it was added.
    bool IsCurrent = &View == &R.Truth || !T.UsedIn ||
                     R.Verifier.isConstantOnEachPath(T.Index);
    Sum = Sum.add(scale(
        View.getRange(T.Index, IsCurrent ? Q.At : Position{T.UsedIn}), T));
  }
  return Sum;
}

/// Tries harder than the ranges do to bring each end within \p Wanted.
Interval BoundsRepair::getTrueBounds(const Quantity &Q, Interval Wanted) {
  Interval True = getRange(R.Truth, Q);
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

std::optional<Gap> BoundsRepair::findGap(const Quantity &Q, Interval Needed) {
  Interval Known = getRange(R.Verifier, Q);
  if (Needed.contains(Known) || Needed.Min > Needed.Max)
    return std::nullopt;
  Interval True = getTrueBounds(Q, Needed);
  if (True.Min > True.Max)
    return std::nullopt;
  if (Needed.contains(True))
    return Gap{Known, Needed, True};
  // The verifier may find the upper bound by following paths.
  if (Known.Min >= 0 && Known.Min < Needed.Min && True.Min >= Needed.Min)
    return Gap{Known, {Needed.Min, Known.Max}, True};
  return std::nullopt;
}

/// Where nothing says what is needed, a small true bound is taken to be meant.
std::optional<Gap> BoundsRepair::findAnyGap(const Quantity &Q, bool NeedsMin) {
  Interval Useful(-LargestUsefulBound, LargestUsefulBound);
  Interval Known = getRange(R.Verifier, Q);
  Interval True = getTrueBounds(Q, Useful);
  Interval Needed(NeedsMin ? True.Min : std::min<int64_t>(True.Min, 0),
                  True.Max);
  if (True.Min > True.Max || !Useful.contains(True) || Needed.contains(Known))
    return std::nullopt;
  return Gap{Known, Needed, True};
}

static bool isCheapToRecompute(const Value *V) {
  return isa<BinaryOperator, ZExtInst, SExtInst>(V) &&
         !cast<Instruction>(V)->isIntDivRem();
}

/// What the verifier would know of \p V if it were computed again in \p BB.
ConstantRange BoundsRepair::getRecomputedRange(Value *V, BasicBlock *BB,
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

Value *BoundsRepair::recompute(Value *V, IRBuilderBase &Builder,
                               unsigned Depth) {
  BasicBlock *BB = Builder.GetInsertBlock();
  if (isa<Constant>(V))
    return V;
  // The barrier keeps machine passes from merging the copy with the original.
  if (getRecomputedRange(V, BB, Depth) == R.Verifier.getRange(V, {BB}))
    return createPassthrough(Builder, V);
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(recompute(Operand, Builder, Depth + 1));
  return Builder.Insert(Copy);
}

/// Returns \p V, or \p Limit if V is on the side of it that \p Beyond names.
static Value *createClamp(IRBuilderBase &Builder, Value *V,
                          CmpInst::Predicate Beyond, int64_t Limit) {
  Value *Copy = createPassthrough(Builder, V), *Bound = Builder.getInt64(Limit);
  return Builder.CreateSelect(createExactCompare(Builder, Beyond, Copy, Bound),
                              Bound, Copy);
}

/// Returns the quantity as a 64-bit value whose bounds are known, and leaves
/// them in \p G. In the survey it returns null.
Value *BoundsRepair::close(const Quantity &Q, Gap &G, Instruction *Before,
                           StringRef What) {
  if (IsSurvey) {
    for (const Term &T : Q.Terms)
      Lacking.push_back(T.Index);
    G.Known = G.True;
    return nullptr;
  }

  ConstantRange Fresh(APInt(64, 0));
  for (const Term &T : Q.Terms)
    Fresh = Fresh.add(scale(getRecomputedRange(T.Index, Q.At.Block, 0), T));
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

/// Adds the offset that \p GEP applies to \p Terms and \p Constant. It fails
/// for one that the loader relocates.
static bool collectTerms(GetElementPtrInst &GEP, SmallVectorImpl<Term> &Terms,
                         int64_t &Constant) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(64, 0);
  if (!GEP.collectOffset(GEP.getDataLayout(), 64, Indices, Offset) ||
      !Offset.isSignedIntN(32) || any_of(Indices, [](auto &Index) {
        return isRelocationLoad(Index.first) ||
               Index.first->getType()->getScalarSizeInBits() > 64;
      }))
    return false;
  for (auto &[Index, Scale] : Indices)
    Terms.push_back({Index, Scale.getSExtValue(), GEP.getParent()});
  Constant += Offset.getSExtValue();
  return true;
}

/// Outside the stack, the variable part of an offset must not be negative, as
/// it is in `(table + 24) - i`. Moves enough from \p Constant to \p Q to mend
/// that.
bool BoundsRepair::addBias(Quantity &Q, int64_t &Constant) {
  Quantity Varying = Q;
  erase_if(Varying.Terms, [&](const Term &T) {
    return R.Verifier.isConstantOnEachPath(T.Index);
  });
  if (Interval(getRange(R.Verifier, Varying)).Min >= 0)
    return false;
  int64_t Least = Interval(getRange(R.Truth, Varying)).Min;
  if (Least >= 0 || Least < -LargestUsefulBound)
    return false;
  Least = std::min(
      Least, std::max(Interval(getRange(R.Truth, Q)).Min, -LargestUsefulBound));
  Q.Terms.push_back(
      {ConstantInt::get(Type::getInt64Ty(F.getContext()), -Least), 1, nullptr});
  Constant += Least;
  return true;
}

/// Bounds the offset in the address that \p U holds, for an access of \p Size
/// bytes or for some later use. Returns how many bytes the verifier will allow
/// there, if that is known.
std::optional<int64_t> BoundsRepair::visitAddress(Use &U,
                                                  std::optional<int64_t> Size) {
  Quantity Q{{}, Position::ofUse(U)};
  int64_t Constant = 0;
  Value *Base = U.get(), *Outermost = nullptr;
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Base)) {
    if (Q.Terms.size() > 8 || !collectTerms(*GEP, Q.Terms, Constant))
      break;
    if (!Outermost && !Q.Terms.empty())
      Outermost = GEP;
    Base = GEP->getPointerOperand();
  }
  if (!Outermost && !isa<CallBase>(U.getUser()))
    return std::nullopt;

  std::optional<ObjectExtent> Extent = getObjectExtent(Base, F.getDataLayout());
  auto GetRoom = [&](Interval Offsets) -> std::optional<int64_t> {
    if (Extent && isInt<32>(Offsets.Max))
      return Extent->After - Constant - Offsets.Max;
    return std::nullopt;
  };
  PointerKindSet Kinds = R.Kinds.getPossibleKinds(Base);
  PointerKindSet Indexable{PointerKind::Stack, PointerKind::MapValue,
                           PointerKind::Memory};
  if (!Outermost || !Kinds.overlaps(Indexable) ||
      (!Size && !Kinds.without(Indexable).empty()))
    return GetRoom(getRange(R.Verifier, Q));

  bool IsBiased = Kinds.getKind() != PointerKind::Stack && addBias(Q, Constant);
  Interval Known = getRange(R.Verifier, Q);
  std::optional<Gap> G;
  bool IsEnough = false;
  if (Extent) {
    Interval Needed(-Extent->Before - Constant,
                    Extent->After - Constant - Size.value_or(1));
    if (IsBiased)
      Needed.Min = std::max<int64_t>(Needed.Min, 0);
    IsEnough = Needed.contains(Known);
    if (Size)
      G = findGap(Q, Needed);
  }
  if (!IsEnough && (!Extent || !Size))
    G = findAnyGap(Q);
  if (!G && IsBiased && Known.Min >= 0)
    G = Gap{Known, Known, Known};
  if (!G)
    return GetRoom(getRange(R.Verifier, Q));

  Instruction *Before = getInsertionPoint(U);
  IRBuilder<> Builder(Before);
  auto &Earlier = Bounded[Outermost];
  auto *Found = find_if(Earlier, [&](auto &Entry) {
    return G->Needed.contains(Entry.second) &&
           R.Truth.getDominators(F).dominates(Entry.first, Before);
  });
  Value *Pointer;
  if (Found != Earlier.end()) {
    std::tie(Pointer, G->Known) = *Found;
  } else {
    Value *Offset = close(Q, *G, Before, "the offset");
    if (!Offset)
      return GetRoom(G->Known);
    Pointer = Builder.CreatePtrAdd(Base, Offset);
    if (!Q.At.Assumed)
      Earlier.emplace_back(Pointer, G->Known);
  }
  R.replace(U, createOffset(Builder, Pointer, Constant));
  return GetRoom(G->Known);
}

void BoundsRepair::visitBuffer(CallBase &Call, SizeArgument Size) {
  Use &Length = Call.getArgOperandUse(Size.Index);
  if (Length->getType()->getIntegerBitWidth() > 64)
    return;
  Quantity Q{{{Length, 1, nullptr, /*IsSigned=*/false}}, {Call.getParent()}};
  Interval Lengths = getRange(R.Truth, Q);
  std::optional<int64_t> Room = visitAddress(
      Call.getArgOperandUse(Size.Index - 1),
      Interval(0, LargestUsefulBound).contains(Lengths) ? Lengths.Max : 1);
  if (isa<Constant>(Length))
    return;

  int64_t Least = Size.MayBeZero ? 0 : 1;
  std::optional<Gap> G = Room ? std::nullopt : findAnyGap(Q);
  G = findGap(Q, {Least, Room ? *Room : G ? G->True.Max : INT32_MAX / 4});
  if (Value *New = G ? close(Q, *G, &Call, "the size") : nullptr)
    R.replace(Length, IRBuilder<>(&Call).CreateTrunc(New, Length->getType()));
}

/// All users share the pointer, since a check covers only those that do.
void BoundsRepair::visitPacketOffset(GetElementPtrInst &GEP) {
  Quantity Q{{}, {GEP.getParent()}};
  int64_t Constant = 0;
  if (GEP.use_empty() || !collectTerms(GEP, Q.Terms, Constant))
    return;
  Interval Needed(0, LargestPacketOffset);
  if (Needed.contains(getRange(R.Verifier, Q)))
    return;
  Instruction *Before = getInsertionPoint(*GEP.use_begin());
  for (Use &U : GEP.uses())
    Before = R.Truth.getDominators(F).findNearestCommonDominator(
        Before, getInsertionPoint(U));
  Q.At = {Before->getParent()};
  std::optional<Gap> G = findGap(Q, Needed);
  if (!G)
    return;
  // Offsets add up along a packet, so a mask should stay close to the truth.
  G->Needed.Max = std::min(G->Needed.Max, 2 * G->True.Max);
  if (Value *Offset = close(Q, *G, Before, "the offset in the packet")) {
    IRBuilder<> Builder(Before);
    Value *Pointer = Builder.CreatePtrAdd(GEP.getPointerOperand(), Offset);
    R.replace(GEP, createOffset(Builder, Pointer, Constant));
  }
}

/// \p U holds the first value of a loop's counter, or what it is compared with.
void BoundsRepair::visitLimit(Use &U, const Loop &L,
                              CmpInst::Predicate Continues) {
  BasicBlock *Entry = L.getLoopPredecessor();
  if (R.Verifier.isConstantOnEachPath(U) ||
      U->getType()->getIntegerBitWidth() > 64 || Entry->getTerminator() == U)
    return;
  bool CountsDown = ICmpInst::isGT(CmpInst::getStrictPredicate(Continues));
  Quantity Q{{{U, 1, nullptr, CmpInst::isSigned(Continues)}},
             Position::onEdge(Entry, L.getHeader())};
  // A counter that counts down must not seem to start below its end.
  bool NeedsMin = isa<PHINode>(U.getUser()) && CountsDown;
  std::optional<Gap> G = findAnyGap(Q, NeedsMin);
  Instruction *Before = Entry->getTerminator();
  Value *New = G ? close(Q, *G, Before, "the loop's limit") : nullptr;
  if (!New)
    return;
  New = IRBuilder<>(Before).CreateTrunc(New, U->getType());
  R.Truth.noteCopy(*cast<Instruction>(New), U);
  R.replace(U, New);
}

void BoundsRepair::visitLoop(const Loop &L) {
  BasicBlock *Entry = L.getLoopPredecessor();
  if (!Entry)
    return;
  SmallPtrSet<PHINode *, 4> Counters;
  for (const Comparison &C : findLoopTests(L)) {
    PHINode *Counter = findCounter(C.LHS, L);
    if (!Counter || !Counter->getType()->isIntegerTy() ||
        !L.isLoopInvariant(C.RHS))
      continue;
    for (Use &U : C.Source->operands())
      if (U == C.RHS)
        visitLimit(U, L, C.Predicate);
    if (Counters.insert(Counter).second && !hasConstantRounds(L, R))
      visitLimit(Counter->getOperandUse(Counter->getBasicBlockIndex(Entry)), L,
                 C.Predicate);
  }
}

void BoundsRepair::visitFunction() {
  for (const Loop *L : R.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    visitLoop(*L);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *BB) {
      if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
        if (!GEP->hasAllConstantIndices() && GEP->getType()->isPointerTy() &&
            R.Kinds.getKind(GEP) == PointerKind::Packet)
          visitPacketOffset(*GEP);
        continue;
      }
      SmallVector<SizeArgument, 2> Sizes;
      if (auto *Call = dyn_cast<CallBase>(&I))
        Sizes = getSizeArguments(*Call);
      for (Use &U : I.operands()) {
        auto *Size = find_if(Sizes, [&](SizeArgument Size) {
          return Size.Index == U.getOperandNo() + 1;
        });
        if (Size != Sizes.end())
          visitBuffer(cast<CallBase>(I), *Size);
        else if (isa<GetElementPtrInst>(U) && U->getType()->isPointerTy())
          visitAddress(U, getAccessSize(U));
      }
    }
  }
}

void BoundsRepair::run() {
  visitFunction();
  if (Lacking.empty())
    return;
  restateChecks(Lacking, R);
  R.commit(F);
  IsSurvey = false;
  visitFunction();
}

void bpf::repairBounds(Function &F, Repairer &R) { BoundsRepair(F, R).run(); }
