//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds each offset, size and limit of a loop that the verifier needs a bound
// for, and says what bound it needs.
//
//===----------------------------------------------------------------------===//

#include "Analysis/BoundUses.h"
#include "Analysis/ObjectExtent.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Helpers.h"
#include "Kernel/Limits.h"
#include "Kernel/Symbols.h"
#include "Repair/Gaps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace llvm::bpf;

/// A pointer into the packet gains nothing from a check if its offset may
/// exceed the limit. This leaves room for the constant part.
static constexpr int64_t LargestPacketOffset = MaxPacketOffset - 0x100;

namespace {
class BoundsRepair : GapCloser {
public:
  BoundsRepair(Function &F, Repairer &R) : GapCloser(F, R) {}
  void run();

private:
  void visitFunction();
  void visitPacketOffset(GetElementPtrInst &GEP);
  std::optional<int64_t> visitAddress(Use &U, std::optional<int64_t> Size);
  bool addBias(Quantity &Q, int64_t &Constant);
  void visitParts(const Quantity &Q);
  void visitOperands(Value *V, unsigned Depth);
  void visitBuffer(CallBase &Call, SizeArgument Size);
  void visitHandover(Use &U);
  void visitLoop(const Loop &L);
  void visitLimit(Use &U, const Loop &L, CmpInst::Predicate Continues);

  /// The pointers that have been made to stand for a GEP with some bias, and
  /// their offsets.
  DenseMap<std::pair<Value *, int64_t>,
           SmallVector<std::pair<Value *, SignedRange>, 1>>
      Bounded;
};
} // namespace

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
  if (SignedRange(getRange(R.Verifier, Varying)).Min >= 0)
    return false;
  int64_t Least = SignedRange(getRange(R.Truth, Varying)).Min;
  if (Least >= 0 || Least < -LargestOffset)
    return false;
  Least = std::min(
      Least, std::max(SignedRange(getRange(R.Truth, Q)).Min, -LargestOffset));
  Q.Terms.push_back(
      {ConstantInt::get(Type::getInt64Ty(F.getContext()), -Least), 1, nullptr});
  Constant += Least;
  return true;
}

static bool isUsable(SignedRange Known) {
  return SignedRange(-LargestOffset, LargestOffset).contains(Known);
}

void BoundsRepair::visitOperands(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 4, MostOperands = 8;
  auto *I = dyn_cast<Instruction>(V);
  if (!isa_and_nonnull<PHINode, SelectInst, CastInst,
                       OverflowingBinaryOperator>(I) ||
      Depth == MaxDepth || I->getNumOperands() > MostOperands)
    return;
  for (Use &U : I->operands()) {
    Instruction *Before = getInsertionPoint(U);
    if (!U->getType()->isIntegerTy(32) && !U->getType()->isIntegerTy(64))
      continue;
    Quantity Q{{{U, 1, nullptr}}, Position::ofUse(U)};
    if (isa<Constant>(U) || Before == U || isUsable(getRange(R.Verifier, Q)))
      continue;
    std::optional<Gap> G = findAnyGap(Q, LargestOffset);
    if (!G)
      visitOperands(U, Depth + 1);
    else if (Value *New = close(Q, *G, Before, "an operand"))
      R.replace(U, IRBuilder<>(Before).CreateTrunc(New, U->getType()));
  }
}

/// Where the program does not imply a bound for \p Q, the verifier may still
/// find one for some of its terms or choices, in memory or in assembly. This
/// bounds the others.
void BoundsRepair::visitParts(const Quantity &Q) {
  if (isUsable(getRange(R.Verifier, Q)))
    return;
  for (const Term &T : Q.Terms) {
    visitOperands(T.Index, 0);
    // Nothing proves such a bound, but its checks must reach the verifier.
    if (IsSurvey && isLimitedByLoader(T.Index))
      Lacking.push_back(T.Index);
  }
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
  auto GetRoom = [&](SignedRange Offsets) -> std::optional<int64_t> {
    if (Extent && isInt<32>(Offsets.Max))
      return Extent->After - Constant - Offsets.Max;
    return std::nullopt;
  };
  PointerKindSet Kinds = R.Kinds.getPossibleKinds(Base);
  PointerKindSet Indexable = getOwnKinds();
  if (!Outermost || !Kinds.overlaps(Indexable) ||
      (!Size && !Kinds.without(Indexable).empty()))
    return GetRoom(getRange(R.Verifier, Q));

  int64_t Unbiased = Constant;
  bool IsBiased = Kinds.getKind() != PointerKind::Stack && addBias(Q, Constant);
  SignedRange Known = getRange(R.Verifier, Q);
  std::optional<Gap> G;
  bool IsEnough = false;
  if (Extent) {
    SignedRange Needed(-Extent->Before - Constant,
                       Extent->After - Constant - Size.value_or(1));
    if (IsBiased)
      Needed.Min = std::max<int64_t>(Needed.Min, 0);
    IsEnough = Needed.contains(Known);
    if (Size)
      G = findGap(Q, Needed);
  }
  if (!IsEnough && (!Extent || !Size))
    G = findAnyGap(Q, LargestOffset);
  if (!G && IsBiased && Known.Min >= 0)
    G = Gap{Known, Known, Known};
  if (!G) {
    if (Size && Kinds.without(Indexable).empty())
      visitParts(Q);
    return GetRoom(getRange(R.Verifier, Q));
  }

  Instruction *Before = getInsertionPoint(U);
  IRBuilder<> Builder(Before);
  auto &Earlier = Bounded[{Outermost, Unbiased - Constant}];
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
  SignedRange Lengths = getRange(R.Truth, Q);
  std::optional<int64_t> Room = visitAddress(
      Call.getArgOperandUse(Size.Index - 1),
      SignedRange(0, LargestOffset).contains(Lengths) ? Lengths.Max : 1);
  if (isa<Constant>(Length))
    return;

  int64_t Least = Size.MayBeZero ? 0 : 1;
  std::optional<Gap> G = Room ? std::nullopt : findAnyGap(Q, LargestOffset);
  G = findGap(Q, {Least, Room ? *Room : G ? G->True.Max : INT32_MAX / 4});
  // The upper bound may come from assembly or memory, and `!= 0` still count.
  if (!G && IsSurvey && Least &&
      SignedRange(getRange(R.Verifier, Q)).Min < Least)
    Lacking.push_back(Length);
  if (!G)
    visitParts(Q);
  else if (Value *New = close(Q, *G, &Call, "the size"))
    R.replace(Length, IRBuilder<>(&Call).CreateTrunc(New, Length->getType()));
}

static bool isChecked(const Value *Number) {
  return any_of(
      findDerived<CastInst, BinaryOperator>(Number), [](const Value *Copy) {
        return any_of(Copy->users(), IsaPred<ICmpInst, MinMaxIntrinsic>);
      });
}

/// What happens to the number that \p U hands on is out of the ranges' sight,
/// so it must have both its bounds here.
void BoundsRepair::visitHandover(Use &U) {
  const Argument *Parameter = getParameter(U);
  if (U->getType()->getIntegerBitWidth() > 64 ||
      (Parameter && !isWalkedWithCaller(*Parameter->getParent())))
    return;
  auto Receivers = findReceivers(U);
  if (none_of(Receivers, [](const Value *V) { return needsBounds(*V); }) ||
      R.Verifier.isConstantOnEachPath(U))
    return;
  Quantity Q{{{U, 1, nullptr}}, Position::ofUse(U)};
  std::optional<Gap> G = findAnyGap(Q, LargestOffset, /*NeedsMin=*/true);
  // Restating a check is free. A clamp is not, and the receiver may need none.
  if (!G || (!IsSurvey && (G->True.Min < 0 || any_of(Receivers, isChecked))))
    return;
  auto *Before = cast<Instruction>(U.getUser());
  if (Value *New = close(Q, *G, Before, "the number"))
    R.replace(U, IRBuilder<>(Before).CreateTrunc(
                     New, U->getType(), "", /*IsNUW=*/true, /*IsNSW=*/true));
}

/// The constant part of an offset in the packet must not be negative, as it is
/// in `(data + length) - 4`. Returns by how much it is for the users of \p GEP.
static int64_t getShortfall(GetElementPtrInst &GEP) {
  int64_t Before = 0, Least = 0;
  SmallVector<Term> Ignored;
  Value *Base = &GEP;
  while (isa<GetElementPtrInst>(Base) && Ignored.size() < 8 &&
         collectTerms(*cast<GetElementPtrInst>(Base), Ignored, Before))
    Base = cast<GetElementPtrInst>(Base)->getPointerOperand();
  for (User *U : GEP.users())
    if (auto *Next = dyn_cast<GetElementPtrInst>(U);
        Next && Next->hasAllConstantIndices())
      if (int64_t After = Before; collectTerms(*Next, Ignored, After))
        Least = std::min(Least, After);
  return isa<IntToPtrInst, LoadInst>(Base) ? -Least : 0;
}

/// The last place that comes before every use of \p GEP. The optimizer computes
/// addresses above the checks that guard them, so those a constant away move
/// down to their own uses.
static Instruction *findLatestPlace(GetElementPtrInst &GEP,
                                    const DominatorTree &DT) {
  Instruction *Before = nullptr;
  for (Use &U : GEP.uses()) {
    if (auto *Next = dyn_cast<GetElementPtrInst>(U.getUser());
        Next && Next->hasAllConstantIndices() && !Next->use_empty())
      Next->moveBefore(findLatestPlace(*Next, DT)->getIterator());
    Instruction *Place = getInsertionPoint(U);
    Before = Before ? DT.findNearestCommonDominator(Before, Place) : Place;
  }
  return Before;
}

/// All users share the pointer, since a check covers only those that do.
void BoundsRepair::visitPacketOffset(GetElementPtrInst &GEP) {
  Quantity Q{{}, {GEP.getParent()}};
  int64_t Constant = 0;
  if (GEP.use_empty() || !collectTerms(GEP, Q.Terms, Constant))
    return;
  SignedRange Needed(0, LargestPacketOffset);
  bool IsConstant = all_of(Q.Terms, [&](const Term &T) {
    return R.Verifier.isConstantOnEachPath(T.Index);
  });
  int64_t Shortfall = IsConstant ? 0 : getShortfall(GEP);
  if (Shortfall) {
    Q.Terms.push_back(
        {ConstantInt::getSigned(Type::getInt64Ty(F.getContext()), -Shortfall),
         1, nullptr});
    Constant += Shortfall;
  } else if (Needed.contains(getRange(R.Verifier, Q))) {
    return;
  }
  Instruction *Before = findLatestPlace(GEP, R.Truth.getDominators(F));
  Q.At = {Before->getParent()};
  std::optional<Gap> G = findGap(Q, Needed);
  if (SignedRange Known = getRange(R.Verifier, Q);
      Shortfall && Needed.contains(Known))
    G = Gap{Known, Needed, Known};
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
  std::optional<Gap> G = findAnyGap(Q, MostRounds, NeedsMin);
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
        else if (U->getType()->isIntegerTy() && !isa<Constant>(U) &&
                 isa<CallBase, StoreInst, ReturnInst>(I))
          visitHandover(U);
      }
    }
  }
}

void BoundsRepair::run() {
  visitFunction();
  if (Lacking.empty())
    return;
  restateChecks(F, Lacking, R);
  R.commit(F);
  IsSurvey = false;
  visitFunction();
}

void bpf::repairBounds(Function &F, Repairer &R) { BoundsRepair(F, R).run(); }
