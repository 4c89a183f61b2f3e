//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier relates no two variables. It allows an access if the greatest
// offset and the greatest size fit together. Where they do not, one of the two
// is made exact, and the other is checked against the room that is left.
//
//===----------------------------------------------------------------------===//

#include "Recover/Guards.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Kernel/Limits.h"
#include "Recover/Disguises.h"
#include "Recover/EmptyCopies.h"
#include "Repair/Barriers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;
using prove::Access;
using prove::Interval;

namespace {
/// Accesses of one block that are a constant apart, and share a check.
struct Group {
  const Access *First;
  /// Null if the offsets are constant.
  Value *Variable;
  /// The bytes that they span, from the variable.
  int64_t Begin, End;
  /// Of the variable.
  Interval Bounds;
  bool IsMasked;
  SmallVector<std::pair<const Access *, int64_t>, 2> Members = {};
};

class Guards {
public:
  Guards(Function &F, const SplitPointers &Pointers)
      : Layout(F.getDataLayout()), Pointers(Pointers), B(F.getContext()) {}

  void addFixed(const Access &A, const prove::AccessProof &Proof, bool MayMove);
  void guardGroups();
  void guardSized(Access A, const prove::AccessProof &Proof);
  void guardSizedOrNull(const Access &A, const prove::AccessProof &Proof);

  void forgetResults();

private:
  void standAt(const Access &A) {
    B.SetInsertPoint(cast<Instruction>(A.Pointer->getUser()));
  }
  void checkRoom(const Access &A, Value *Number, Value *Exact);
  Value *bound(Value *Number, Interval Limits, StopReason Reason);
  Value *locate(const Access &A, Value *Offset, Value *Size);
  Value *makeExact(Value *Number, Interval Limits, uint64_t Stride);

  const DataLayout &Layout;
  const SplitPointers &Pointers;
  IRBuilder<> B;
  MapVector<std::tuple<const void *, Value *, Value *, uint64_t>, Group> Groups;
  SmallVector<CallBase *> Results;
};
} // namespace

static Interval intersect(Interval A, Interval B) {
  Interval Both = {std::max(A.Min, B.Min), std::min(A.Max, B.Max)};
  return Both.Min <= Both.Max ? Both : B;
}

/// The greatest, if there is a choice among objects.
static int64_t getExtent(const Access &A) {
  if (A.IsInPacket)
    return MaxPacketOffset;
  int64_t Greatest = 0;
  for (Value *Extent : getChoices(A.Extent))
    Greatest = std::max(Greatest, cast<ConstantInt>(Extent)->getSExtValue());
  return Greatest;
}

/// What the instruction of \p A promises of its pointer.
static Align getAlignment(const Access &A) {
  User *I = A.Pointer->getUser();
  if (const auto *Call = dyn_cast<CallBase>(I))
    return Call->getParamAlign(A.Pointer->getOperandNo()).valueOrOne();
  return isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(I) : Align();
}

/// A power of two that divides \p Number, however its loops go round.
static uint64_t findStride(Value *Number, const DataLayout &Layout) {
  unsigned Zeros = 8;
  SetVector<Value *> Terms;
  Terms.insert(Number);
  for (size_t Next = 0; Next != Terms.size(); ++Next) {
    unsigned Known =
        computeKnownBits(Terms[Next], Layout).countMinTrailingZeros();
    auto *I = dyn_cast<Instruction>(Terms[Next]);
    if (Known >= Zeros)
      continue;
    if (isa_and_nonnull<SelectInst>(I))
      Terms.insert_range(drop_begin(I->operand_values()));
    else if (I && (isa<PHINode, ZExtInst, SExtInst, TruncInst>(I) ||
                   is_contained({Instruction::Add, Instruction::Sub},
                                I->getOpcode())))
      Terms.insert_range(I->operand_values());
    else
      Zeros = Known;
  }
  return 1 << Zeros;
}

/// A cast into a buffer of bytes promises an alignment that may not hold, and
/// the mask that shows it to the verifier would then change the address.
static void dropUnprovedAlignment(const Access &A, const DataLayout &Layout) {
  Align Proved = std::max(getVerifiedAlignment(A.Pointer->get(), Layout),
                          commonAlignment(A.Root->getPointerAlignment(Layout),
                                          findStride(A.Offset, Layout)));
  auto *I = cast<Instruction>(A.Pointer->getUser());
  // An atomic access cannot be split, and has no meaning unless it is aligned.
  if (Proved >= getAlignment(A) || I->isAtomic())
    return;
  if (auto *Call = dyn_cast<CallBase>(I))
    Call->removeParamAttr(A.Pointer->getOperandNo(), Attribute::Alignment);
  else
    setLoadStoreAlignment(I, Proved);
}

static bool extentVaries(const Access &A) {
  return !A.IsInPacket && !isa<Constant>(A.Extent);
}

/// Of the offset and the size, one is \p Exact on each path, as the extent is.
void Guards::checkRoom(const Access &A, Value *Number, Value *Exact) {
  Value *Room =
      B.CreateSub(extentVaries(A) ? A.Extent : B.getInt64(getExtent(A)), Exact);
  stopIf(B,
         createExactCompare(
             B, extentVaries(A) ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, Number,
             Room),
         StopReason::OutsideObject);
}

Value *Guards::bound(Value *Number, Interval Limits, StopReason Reason) {
  if (const auto *Known = dyn_cast<ConstantInt>(Number);
      Known && Known->getSExtValue() >= Limits.Min &&
      Known->getSExtValue() <= Limits.Max)
    return B.getInt64(Known->getSExtValue());
  return createBounded(B, Number, Limits.Min, Limits.Max, Reason);
}

/// \p Size must be a constant on each path.
Value *Guards::locate(const Access &A, Value *Offset, Value *Size) {
  Value *Pointer = B.CreatePtrAdd(A.Root, Offset);
  if (!A.IsInPacket)
    return Pointer;
  // The check counts only for the very sum that it was made on.
  if (!isa<Constant>(Offset))
    Pointer = createOpaqueCopy(B, Pointer);
  stopIf(B,
         B.CreateICmpUGT(B.CreatePtrAdd(Pointer, Size),
                         Pointers.PacketEnds.at(A.Root)),
         StopReason::OutsideObject);
  return Pointer;
}

void Guards::addFixed(const Access &A, const prove::AccessProof &Proof,
                      bool MayMove) {
  Value *Variable = A.Offset;
  int64_t Begin = 0;
  for (const APInt *More; match(Variable, m_Add(m_Value(), m_APInt(More))) &&
                          More->isSignedIntN(24);) {
    Begin += More->getSExtValue();
    Variable = cast<Instruction>(Variable)->getOperand(0);
  }
  if (const auto *Known = dyn_cast<ConstantInt>(Variable);
      Known && Known->getValue().isSignedIntN(24)) {
    Begin += Known->getSExtValue();
    Variable = nullptr;
  }
  // One that may fail is checked on its own, so that the record has its line.
  const void *Scope = &A;
  if (Proof.IsSafe)
    Scope = cast<Instruction>(A.Pointer->getUser())->getParent();
  int64_t End = Begin + cast<ConstantInt>(A.Size)->getSExtValue();
  Interval Known = intersect(Proof.Offset, {0, getExtent(A)});
  // On the stack, the verifier must see that each is aligned. A field that the
  // loader moves or resizes has no alignment that a mask could show.
  bool IsMasked = isa<AllocaInst>(A.Root) && !MayMove;
  if (IsMasked)
    dropUnprovedAlignment(A, Layout);
  uint64_t Alignment = IsMasked && Variable ? getAlignment(A).value() : 1;
  Group &G = Groups
                 .try_emplace({Scope, A.Root, Variable, Alignment},
                              Group{&A,
                                    Variable,
                                    Begin,
                                    End,
                                    {Known.Min - Begin, Known.Max - Begin},
                                    IsMasked})
                 .first->second;
  G.Begin = std::min(G.Begin, Begin);
  G.End = std::max(G.End, End);
  G.Members.push_back({&A, Begin});
}

/// The loader can resize an access only if it adds the field's offset itself.
static void redirect(Use &Address, Value *Checked) {
  auto *Access = cast<Instruction>(Address.getUser());
  if (const GetElementPtrInst *Sum = findRelocatedSum(Address);
      Sum && isa<LoadInst, StoreInst>(Access)) {
    IRBuilder<> B(Access);
    Value *Offset = reloadOffset(B, *Sum);
    Checked = B.CreatePtrAdd(
        createOpaqueCopy(B, B.CreatePtrAdd(Checked, B.CreateNeg(Offset))),
        Offset);
  }
  Address.set(Checked);
}

void Guards::guardGroups() {
  for (Group &G : make_second_range(Groups)) {
    const Access &A = *G.First;
    standAt(A);
    int64_t Size = G.End - G.Begin;
    if (Size > getExtent(A))
      continue;
    Value *Offset = B.getInt64(G.Begin);
    Interval Limits = {0, getExtent(A) - Size};
    if (G.Variable) {
      Offset = G.Begin ? B.CreateAdd(G.Variable, Offset) : G.Variable;
      Limits =
          intersect({G.Bounds.Min + G.Begin, G.Bounds.Max + G.Begin}, Limits);
    }
    // A lower bound keeps an access clear of a lock or of spills before it.
    if (A.IsInPacket)
      Limits.Min = 0;
    Offset = bound(Offset, Limits, StopReason::OutsideObject);
    if (extentVaries(A))
      checkRoom(A, Offset, B.getInt64(Size));

    Align Alignment;
    for (auto [Member, Begin] : G.Members)
      Alignment = std::max(
          Alignment, commonAlignment(getAlignment(*Member), Begin - G.Begin));
    if (G.IsMasked && Alignment > 1 &&
        Alignment <= A.Root->getPointerAlignment(Layout))
      Offset = B.CreateAnd(Offset, -Alignment.value());
    Value *Pointer = locate(A, Offset, B.getInt64(Size));
    for (auto [Member, Begin] : G.Members)
      redirect(*Member->Pointer,
               Begin == G.Begin
                   ? Pointer
                   : B.CreatePtrAdd(Pointer, B.getInt64(Begin - G.Begin)));
  }
}

Value *Guards::makeExact(Value *Number, Interval Limits, uint64_t Stride) {
  Value *Base = B.getInt64(alignDown(Limits.Min, Stride));
  return B.CreateAdd(
      createExact(B, B.CreateSub(B.CreateZExt(Number, B.getInt64Ty()), Base),
                  Limits.Max - alignDown(Limits.Min, Stride), Stride),
      Base);
}

void Guards::guardSized(Access A, const prove::AccessProof &Proof) {
  auto *Call = cast<CallBase>(A.Pointer->getUser());
  if (canBypassIfEmpty(*Call)) {
    if (Proof.Size.Min <= 0)
      bypassIfEmpty(*Call);
    A.MayBeEmpty = false;
  }
  standAt(A);
  int64_t Extent = getExtent(A);
  Interval Offsets = intersect(Proof.Offset, {0, Extent - !A.MayBeEmpty});
  Interval Sizes = intersect(Proof.Size, {!A.MayBeEmpty, Extent - Offsets.Min});
  if (!A.IsInPacket)
    Sizes.Min = !A.MayBeEmpty;
  uint64_t SizeStride = findStride(A.Size, Layout),
           OffsetStride = findStride(A.Offset, Layout);

  Value *Offset, *Size;
  bool Fits =
      !A.IsInPacket && !extentVaries(A) && Offsets.Max + Sizes.Max <= Extent;
  if (Fits) {
    Offset = bound(A.Offset, Offsets, StopReason::OutsideObject);
    Size = bound(A.Size, Sizes, StopReason::OutsideObject);
  } else if (A.IsInPacket || (Sizes.Max - Sizes.Min) / SizeStride <
                                 (Offsets.Max - Offsets.Min) / OffsetStride) {
    Size = bound(makeExact(A.Size, Sizes, SizeStride), Sizes,
                 StopReason::OutsideObject);
    Offset = bound(A.Offset, Offsets, StopReason::OutsideObject);
    if (!isa<Constant>(Offset) || extentVaries(A))
      checkRoom(A, Offset, Size);
  } else {
    Offset = makeExact(A.Offset, Offsets, OffsetStride);
    Size = bound(createForgotten(B, A.Size), Sizes, StopReason::OutsideObject);
    checkRoom(A, Size, Offset);
  }
  A.Pointer->set(locate(A, Offset, Size));
  Call->setArgOperand(A.Pointer->getOperandNo() + 1,
                      B.CreateTrunc(Size, A.Size->getType()));
  // The bounds of the result would keep the paths from meeting again.
  if (!Fits)
    Results.push_back(Call);
}

/// Passes a null with a size of zero on, around the guard.
void Guards::guardSizedOrNull(const Access &A,
                              const prove::AccessProof &Proof) {
  auto *Call = cast<CallBase>(A.Pointer->getUser());
  standAt(A);
  BasicBlock *Guarded = splitBlockAt(B, "object"),
             *Null = splitBlockAt(B, "null");
  B.CreateCondBr(B.CreateIsNull(A.Root), Null, Guarded);
  guardSized(A, Proof);
  standAt(A);
  BasicBlock *Join = splitBlockAt(B, "call"), *Checked = B.GetInsertBlock();
  B.CreateBr(Join);

  B.SetInsertPoint(Null);
  stopIf(B,
         B.CreateIsNotNull(
             B.CreateOr(A.Offset, B.CreateZExt(A.Size, B.getInt64Ty()))),
         StopReason::NullPointer);
  Null = B.GetInsertBlock();
  B.CreateBr(Join);
  B.SetInsertPoint(Call);
  for (Use &Operand : MutableArrayRef(A.Pointer, 2)) {
    PHINode *Either = B.CreatePHI(Operand->getType(), 2);
    Either->addIncoming(Operand, Checked);
    Either->addIncoming(Constant::getNullValue(Operand->getType()), Null);
    Operand.set(Either);
  }
}

void Guards::forgetResults() {
  for (CallBase *Call : Results)
    if (Call->getType()->isIntegerTy() && !Call->use_empty())
      forgetAfterDefinition(*Call);
}

/// Whether \p A is into a helper's result that the program has not tested.
static bool mayLackRoot(const Access &A,
                        const DominatorTree *Dominators = nullptr) {
  auto *I = cast<Instruction>(A.Pointer->getUser());
  return !A.IsInPacket && !A.IsOnlyAddress &&
         !isa<AllocaInst, GlobalVariable>(A.Root) &&
         !isKnownNonZero(A.Root, {I->getDataLayout(), Dominators, nullptr, I});
}

static void guardRoots(Function &F, const SplitPointers &Pointers) {
  DominatorTree Dominators(F);
  SmallVector<const Access *> Untested;
  for (const Access &A : Pointers.Claims.Accesses)
    if (mayLackRoot(A, &Dominators) &&
        !(A.MayBeNull &&
          (match(A.Offset, m_Zero()) || !isa<ConstantInt>(A.Size))))
      Untested.push_back(&A);
  for (const Access *A : Untested) {
    IRBuilder<> B(cast<Instruction>(A->Pointer->getUser()));
    stopIf(B, B.CreateIsNull(A->Root), StopReason::NullPointer);
  }
}

/// No guard allows for a moved field whose offset the program compares: any
/// proof may rest on the outcome. Such a layout is refused.
static void pinIfCompared(LoadInst &Offset) {
  std::optional<Relocation> Field =
      readRelocation(*cast<GlobalVariable>(Offset.getPointerOperand()));
  // An offset of -1 stands for null.
  auto Decides = [](const User *U) {
    return isa<ICmpInst>(U) && !U->use_empty() &&
           !(cast<ICmpInst>(U)->isEquality() &&
             match(U->getOperand(1), m_AllOnes()));
  };
  if (!Field || Field->Kind != BTF::FIELD_BYTE_OFFSET ||
      !Offset.getType()->isIntegerTy(64) ||
      none_of(findDerived<CastInst, BinaryOperator, PHINode, SelectInst,
                          MinMaxIntrinsic>(&Offset),
              [&](const Value *V) { return any_of(V->users(), Decides); }))
    return;
  IRBuilder<> B(Offset.getNextNode());
  Value *HasMoved = B.CreateICmpNE(&Offset, B.getInt64(Field->Value));
  SplitBlockAndInsertIfThen(HasMoved, B.GetInsertPoint(), /*Unreachable=*/true,
                            nullptr, nullptr, nullptr,
                            createLayoutRefusal(Offset));
}

void bpf::guardAccesses(Function &F, const SplitPointers &Pointers,
                        const prove::Proofs &Known, bool UnprovedToo) {
  Guards Checks(F, Pointers);
  // The proofs take each field to lie where it was declared.
  auto Proofs = Known.Accesses;
  auto Relocated = findInstructions<LoadInst>(
      F, [](LoadInst &I) { return isRelocationLoad(&I); });
  auto Movable = findDerived<GetElementPtrInst, CastInst, BinaryOperator,
                             PHINode, SelectInst, FreezeInst, IntrinsicInst>(
      to_vector_of<const Value *>(Relocated));
  for (auto [A, Proof] : zip_equal(Pointers.Claims.Accesses, Proofs)) {
    if (Movable.contains(A.Offset))
      Proof.Offset = {0, getExtent(A)};
    if (Movable.contains(A.Size))
      Proof.Size = {0, getExtent(A)};
  }
  for_each(make_pointee_range(Relocated), pinIfCompared);
  // One's offset or size may be the result of another, which its guard
  // replaces.
  SmallVector<std::tuple<unsigned, WeakTrackingVH, WeakTrackingVH>> Sized;
  for (auto [Index, A, Proof] : enumerate(Pointers.Claims.Accesses, Proofs))
    if (!Proof.IsSafe && (!UnprovedToo || A.IsOnlyAddress))
      continue;
    else if (isa<ConstantInt>(A.Size))
      Checks.addFixed(A, Proof, Movable.contains(A.Offset));
    else
      Sized.emplace_back(Index, A.Offset, A.Size);
  if (UnprovedToo)
    guardRoots(F, Pointers);
  Checks.guardGroups();
  for (auto &[Index, Offset, Size] : Sized) {
    Access A = Pointers.Claims.Accesses[Index];
    A.Offset = Offset;
    A.Size = Size;
    if (UnprovedToo && A.MayBeNull && !match(A.Offset, m_Zero()) &&
        mayLackRoot(A))
      Checks.guardSizedOrNull(A, Proofs[Index]);
    else
      Checks.guardSized(A, Proofs[Index]);
  }
  Checks.forgetResults();
}

void bpf::guardResult(Function &F, const ProgramKind &Kind,
                      const prove::Proofs &Known, bool UnprovedToo) {
  std::optional<ReturnRange> Allowed = getReturnRange(Kind, NewestKernel);
  if (!Allowed || Allowed->Min < 0 || !F.getReturnType()->isIntegerTy() ||
      (!UnprovedToo &&
       (Known.Result.Min < Allowed->Min || Known.Result.Max > Allowed->Max)))
    return;
  SmallVector<Instruction *> Returns;
  for (BasicBlock &BB : F)
    if (isa<ReturnInst>(BB.getTerminator()))
      Returns.push_back(BB.getTerminator());
  for (Instruction *Return : Returns) {
    IRBuilder<> B(Return);
    Return->setOperand(
        0, B.CreateTrunc(createBounded(B, Return->getOperand(0), Allowed->Min,
                                       Allowed->Max, StopReason::BadResult),
                         F.getReturnType()));
  }
}
