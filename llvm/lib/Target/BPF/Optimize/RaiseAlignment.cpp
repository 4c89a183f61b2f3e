//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Raises the alignment of accesses to what the verifier will accept.
//
//===----------------------------------------------------------------------===//

#include "Optimize/RaiseAlignment.h"
#include "Analysis/PointerKind.h"
#include "CORE/FieldPath.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Symbols.h"
#include "Optimize/CompareMemory.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr Align Widest = Align::Constant<8>(),
                       Immediate = Align::Constant<4>();

namespace {
/// What the accesses to an object say of its address. A cast can make them say
/// more than its type does, and stock's frame may happen to make that true.
struct Assumptions {
  explicit Assumptions(const Value &Object) { follow(Object, 0, 0); }

  Align Most;
  /// Has bit N set if all hold where the object starts N bytes past a boundary.
  uint8_t Skews = UINT8_MAX;

private:
  void add(Align Claimed, uint64_t Offset);
  void follow(const Value &Pointer, uint64_t Offset, unsigned Depth);
};
} // namespace

void Assumptions::add(Align Claimed, uint64_t Offset) {
  Claimed = std::min(Claimed, Widest);
  Most = std::max(Most, Claimed);
  for (unsigned Skew : seq(Widest.value()))
    if (!isAligned(Claimed, Skew + Offset))
      Skews &= ~(1U << Skew);
}

void Assumptions::follow(const Value &Pointer, uint64_t Offset,
                         unsigned Depth) {
  constexpr unsigned Deepest = 4;
  for (const Use &U : Pointer.uses()) {
    const auto *I = cast<Instruction>(U.getUser());
    const auto *Call = dyn_cast<CallBase>(I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    APInt More(64, 0);
    if (getLoadStorePointerOperand(I) == &Pointer)
      add(getLoadStoreAlignment(I), Offset);
    else if (isa<MemIntrinsic>(I))
      add(Call->getParamAlign(U.getOperandNo()).valueOrOne(), Offset);
    else if (Depth == Deepest)
      continue;
    else if (const auto *Sum = dyn_cast<GetElementPtrInst>(I);
             Sum && Sum->accumulateConstantOffset(I->getDataLayout(), More))
      follow(*Sum, Offset + More.getZExtValue(), Depth + 1);
    else if (Callee && U.getOperandNo() < Callee->arg_size())
      follow(*Callee->getArg(U.getOperandNo()), Offset, Depth + 1);
  }
}

/// Has \p Variable start \p Skew bytes into its slot.
static void skew(AllocaInst &Variable, uint64_t Size, unsigned Skew) {
  IRBuilder<> B(&Variable);
  AllocaInst *Slot = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size + Skew));
  Slot->setAlignment(Widest);
  Slot->takeName(&Variable);
  DIBuilder Descriptions(*Variable.getModule());
  replaceDbgDeclare(&Variable, Slot, Descriptions, DIExpression::ApplyOffset,
                    Skew);
  Variable.replaceUsesWithIf(Slot, [](Use &U) {
    return cast<Instruction>(U.getUser())->isLifetimeStartOrEnd();
  });
  Variable.replaceAllUsesWith(B.CreateInBoundsPtrAdd(Slot, B.getInt64(Skew)));
  Variable.eraseFromParent();
}

/// Whether \p Call hands its arguments to code of the program's own.
static bool runsOwnCode(const CallBase &Call) {
  return any_of(Call.operand_values(), [](const Value *Operand) {
    return isa<Function>(Operand) && !cast<Function>(Operand)->isDeclaration();
  });
}

/// Hides the constant that \p Store stores, if that is a field of \p Bytes.
static void keepApart(StoreInst &Store, uint64_t Bytes) {
  if (auto *Number = dyn_cast<ConstantInt>(Store.getValueOperand());
      Number && !Number->isZero() && Number->getBitWidth() == 8 * Bytes) {
    IRBuilder<> B(&Store);
    Store.setOperand(0, createPassthrough(B, Number));
  }
}

/// Once \p Variable is better aligned, the combiner would store two constant
/// fields as one number, and the verifier would no longer know each where a
/// function or a callback reads it.
static void keepFieldsApart(AllocaInst &Variable) {
  SmallVector<StoreInst *> Stores;
  bool IsPassed = false;
  for (const Value *Address : findDerived<GetElementPtrInst>(&Variable))
    for (const User *U : Address->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        IsPassed |= runsOwnCode(*Call);
      else if (match(U, m_Store(m_ConstantInt(), m_Value())))
        Stores.push_back(cast<StoreInst>(const_cast<User *>(U)));
  if (IsPassed)
    for (StoreInst *Store : Stores)
      keepApart(*Store, Variable.getAlign().value());
}

/// The same for two fields that \p F fills in for its caller. The verifier
/// knows only the first of a slot, and only if that is stored last.
static void keepCallersFieldsApart(Function &F, PointerKinds &Kinds) {
  const DataLayout &DL = F.getDataLayout();
  for (auto *First : findInstructions<StoreInst>(F, [&](StoreInst &Store) {
         Value *Field = Store.getPointerOperand();
         return Store.isSimple() && Store.getAlign() == Immediate &&
                isa<ConstantInt>(Store.getValueOperand()) &&
                isa<Argument>(getUnderlyingObject(Field)) &&
                Kinds.getPossibleKinds(Field).contains(PointerKind::Stack) &&
                getVerifiedAlignment(Field, DL) >= Widest;
       })) {
    auto *Second = dyn_cast<StoreInst>(&*find_if(
        make_range(std::next(First->getIterator()), First->getParent()->end()),
        [](Instruction &I) {
          return I.mayReadOrWriteMemory() || I.isTerminator();
        }));
    if (Second && Second->isSimple() &&
        isa<ConstantInt>(Second->getValueOperand()) &&
        Second->getPointerOperand()->getPointerOffsetFrom(
            First->getPointerOperand(), DL) == Immediate.value() &&
        DL.getTypeStoreSize(getLoadStoreType(First)) == Immediate.value()) {
      First->moveAfter(Second);
      keepApart(*First, Immediate.value());
    }
  }
}

/// No variable is aligned beyond its size without need. Padding could take a
/// chain of frames over one of the kernel's limits, and the spills are not
/// known yet.
static void raiseVariable(AllocaInst &Variable) {
  auto Size = Variable.getAllocationSize(Variable.getDataLayout());
  if (!Size || Size->isScalable() || Size->isZero() ||
      Variable.getAlign() >= Widest)
    return;
  Assumptions Assumed(Variable);
  unsigned Skew = Assumed.Skews ? countr_zero(Assumed.Skews) : 0;
  if (Skew && isAligned(Variable.getAlign(), Skew))
    return skew(Variable, *Size, Skew);
  Align Raised = std::max(commonAlignment(Widest, *Size), Assumed.Most);
  if (Raised <= Variable.getAlign())
    return;
  keepFieldsApart(Variable);
  Variable.setAlignment(Raised);
}

/// The alignment that \p Index times \p Stride leaves of \p Start. A variable
/// number of bytes is taken to be right.
static Align alignAfterStep(Align Start, Value *Index, uint64_t Stride) {
  for (Value *Choice : getChoices(Index))
    if (const auto *Known = dyn_cast<ConstantInt>(Choice))
      Start = commonAlignment(Start, Known->getSExtValue() * Stride);
    else if (Stride != 1)
      Start = commonAlignment(Start, Stride);
  return Start;
}

/// Finds the \p Variables in which \p Record lies, and lowers \p Possible to
/// what its offsets there allow. Returns false if it may lie elsewhere, or if
/// its place varies and \p MayVary is not set.
static bool findHolders(Value *Record, bool MayVary, const DataLayout &DL,
                        SmallVectorImpl<AllocaInst *> &Variables,
                        Align &Possible) {
  SmallSetVector<Value *, 8> Addresses;
  Addresses.insert(Record);
  for (size_t Next = 0; Next != Addresses.size(); ++Next) {
    int64_t Offset = 0;
    Value *Base = GetPointerBaseWithConstantOffset(Addresses[Next], Offset, DL);
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(64, 0);
    if (auto *Variable = dyn_cast<AllocaInst>(Base))
      Variables.push_back(Variable);
    else if (MayVary && isa<PHINode, SelectInst>(Base))
      Addresses.insert_range(getChoiceUses(*cast<Instruction>(Base)));
    else if (auto *Step = dyn_cast<GEPOperator>(Base);
             MayVary && Step && Step->collectOffset(DL, 64, Indices, Fixed))
      Addresses.insert(Step->getPointerOperand());
    else
      return false;
    Possible = commonAlignment(Possible, Offset + Fixed.getZExtValue());
    for (auto &[Index, Stride] : Indices)
      Possible = alignAfterStep(Possible, Index, Stride.getZExtValue());
  }
  return true;
}

/// The window of a relocated bit-field is aligned only within its record, which
/// may be packed. The stack needs the truth; a kernel object needs one access.
static void lowerToRecord(Instruction &Access) {
  const GetElementPtrInst *Sum =
      findRelocatedSum(getLoadStorePointerOperand(&Access));
  if (!Sum || Access.isAtomic())
    return;
  // The loader cannot resize a split access, so only an odd offset may split
  // it, or for a window an odd stride.
  auto Field = readRelocation(
      *cast<GlobalVariable>(getLoadStorePointerOperand(Sum->getOperand(1))));
  Align Possible = getLoadStoreAlignment(&Access);
  SmallVector<AllocaInst *, 2> Variables;
  if (!findHolders(Sum->getOperand(0), Field && isOfBitField(*Field),
                   Access.getDataLayout(), Variables, Possible))
    return;
  for (AllocaInst *Variable : Variables)
    Variable->setAlignment(
        std::max(Variable->getAlign(), std::min(Possible, Widest)));
  setLoadStoreAlignment(&Access, Possible);
}

/// Where the verifier checks packet accesses, it takes the packet to start two
/// bytes past a boundary, as drivers arrange for the sake of the IP header.
static Align getPacketAlignment(const Value *Address, const DataLayout &DL,
                                PointerKinds &Kinds) {
  if (Kinds.getKind(Address) != PointerKind::Packet)
    return Align(1);
  APInt Offset(64, 2);
  const Value *Start = Address->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  if (!match(Start, m_IntToPtr(m_ZExt(m_Load(m_Value())))))
    return Align(1);
  return commonAlignment(Align(4), Offset.getZExtValue());
}

/// Fills apart the bytes before the first boundary, so that the rest can be
/// filled eight at a time.
static void splitAtBoundary(MemSetInst &Fill) {
  const DataLayout &DL = Fill.getDataLayout();
  const auto *Length = dyn_cast<ConstantInt>(Fill.getLength());
  APInt Offset(64, 0);
  const Value *Base = Fill.getRawDest()->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  uint64_t Head = offsetToAlignment(Offset.getZExtValue(), Widest);
  if (!Length || Fill.isVolatile() || !Head ||
      Length->getZExtValue() < Head + Widest.value() ||
      getVerifiedAlignment(Base, DL) < Widest)
    return;
  IRBuilder<> B(&Fill);
  B.CreateMemSet(B.CreatePtrAdd(Fill.getRawDest(), B.getInt64(Head)),
                 Fill.getValue(), Length->getZExtValue() - Head, Widest);
  Fill.setLength(Head);
}

/// Such a copy becomes stores of immediates, yet LLVM would take them to be as
/// little aligned as the string.
static bool copiesString(const MemTransferInst &Copy) {
  const auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  StringRef Bytes;
  return isa<MemCpyInst>(Copy) && !Copy.isVolatile() && Length &&
         !expandsMemcpyInOrder() &&
         getConstantStringInfo(Copy.getRawSource(), Bytes,
                               /*TrimAtNul=*/false) &&
         Length->getValue().ule(Bytes.size());
}

/// The combiner takes two pieces for distinct if they lie at different offsets
/// from a boundary. Where a boundary is only the verifier's, none may be off
/// one.
static Align keepPiecesOnBoundaries(Align Claimed, uint64_t Size) {
  while (popcount(Size % Claimed.value()) > 1)
    Claimed = Claimed.previous();
  return Claimed;
}

/// The same for a value of type \p Ty, whose elements may become pieces.
static Align keepPiecesOnBoundaries(Align Claimed, Type *Ty,
                                    const DataLayout &DL) {
  for (Type *Element : Ty->subtypes())
    Claimed = commonAlignment(keepPiecesOnBoundaries(Claimed, Element, DL),
                              DL.getTypeStoreSize(Element).getKnownMinValue());
  uint64_t Size = DL.getTypeStoreSize(Ty).getKnownMinValue();
  return keepPiecesOnBoundaries(Claimed, Size);
}

/// Leaves \p Fill its first \p Head bytes, which end on a \p Boundary.
static void splitOffTail(MemIntrinsic &Fill, uint64_t Head, Align Boundary) {
  IRBuilder<> B(Fill.getNextNode());
  B.SetCurrentDebugLocation(Fill.getDebugLoc());
  uint64_t Tail = Fill.getLengthInBytes()->getZExtValue() - Head;
  Value *Dest = B.CreatePtrAdd(Fill.getRawDest(), B.getInt64(Head));
  if (auto *Copy = dyn_cast<MemTransferInst>(&Fill))
    B.CreateMemCpy(Dest, Boundary,
                   B.CreatePtrAdd(Copy->getRawSource(), B.getInt64(Head)),
                   Boundary, Tail, Fill.isVolatile());
  else
    B.CreateMemSet(Dest, Fill.getArgOperand(1), Tail, Boundary,
                   Fill.isVolatile());
  Fill.setLength(Head);
}

static void
keepPiecesOnBoundaries(Instruction &I,
                       function_ref<bool(const Value *)> IsInDoubt) {
  if (const Value *Address = getLoadStorePointerOperand(&I)) {
    if (!IsInDoubt(Address))
      return;
    setLoadStoreAlignment(&I, keepPiecesOnBoundaries(getLoadStoreAlignment(&I),
                                                     getLoadStoreType(&I),
                                                     I.getDataLayout()));
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && replacesSomeBytes(*Store))
      Store->setVolatile(true);
    return;
  }
  auto *Fill = dyn_cast<MemIntrinsic>(&I);
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  uint64_t Size;
  if (!Fill || !match(Fill->getLength(), m_ConstantInt(Size)))
    return;
  Align Width = std::min(Widest, Fill->getDestAlign().valueOrOne());
  if (Copy)
    Width = std::min(Width, Copy->getSourceAlign().valueOrOne());
  bool IsDestInDoubt = IsInDoubt(Fill->getRawDest()),
       IsSourceInDoubt = Copy && IsInDoubt(Copy->getRawSource());
  if (!IsDestInDoubt && !IsSourceInDoubt)
    return;
  if (keepPiecesOnBoundaries(Width, Size) != Width && Size > Width.value() &&
      !isa<MemMoveInst>(I)) {
    Size = alignDown(Size, Width.value());
    splitOffTail(*Fill, Size, Width);
  }
  Width = keepPiecesOnBoundaries(Width, Size);
  if (IsDestInDoubt)
    Fill->setDestAlignment(Width);
  if (IsSourceInDoubt)
    Copy->setSourceAlignment(Width);
}

PreservedAnalyses RaiseAlignmentPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  for (Instruction &I : make_early_inc_range(F.getEntryBlock()))
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      raiseVariable(*Variable);

  // A global function is verified alone, and sees no stack but its own.
  bool MaySeeStack =
      F.hasLocalLinkage() || any_of(F.getEntryBlock(), IsaPred<AllocaInst>);
  const PointerKindSet Checked = {PointerKind::Stack, PointerKind::Context,
                                  PointerKind::Socket};
  PointerKinds Kinds;
  auto IsUnchecked = [&](const Value *Address) {
    PointerKindSet Possible = Kinds.getPossibleKinds(Address);
    if (Possible == PointerKindSet::all())
      return !MaySeeStack;
    return !Possible.overlaps(Checked);
  };
  if (isWalkedWithCaller(F))
    keepCallersFieldsApart(F, Kinds);
  bool ClaimsTooMuch = false;
  auto Raise = [&](const Value *Address, MaybeAlign Known) {
    if (Known.valueOrOne() >= Widest)
      return *Known;
    const DataLayout &DL = F.getDataLayout();
    Align True =
              std::max(Known.valueOrOne(), getVerifiedAlignment(Address, DL)),
          Accepted = AllowsMisaligned && IsUnchecked(Address)
                         ? Widest
                         : getPacketAlignment(Address, DL, Kinds);
    ClaimsTooMuch |= Accepted > True;
    return std::max(True, Accepted);
  };

  for (Instruction &I : instructions(F)) {
    if (const Value *Address = getLoadStorePointerOperand(&I)) {
      lowerToRecord(I);
      setLoadStoreAlignment(&I, Raise(Address, getLoadStoreAlignment(&I)));
    }
    if (auto *Fill = dyn_cast<MemSetInst>(&I))
      splitAtBoundary(*Fill);
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      Fill->setDestAlignment(Raise(Fill->getRawDest(), Fill->getDestAlign()));
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Copy->setSourceAlignment(
          std::max(Raise(Copy->getRawSource(), Copy->getSourceAlign()),
                   copiesString(*Copy) ? Immediate : Align()));
    if (isFixedMemCmp(I))
      for (unsigned Side : {0, 1}) {
        Value *Object = I.getOperand(Side);
        Align Known = Object->getPointerAlignment(F.getDataLayout());
        cast<CallInst>(I).addParamAttr(
            Side,
            Attribute::getWithAlignment(F.getContext(), Raise(Object, Known)));
      }
  }
  if (ClaimsTooMuch)
    for (Instruction &I : instructions(F))
      keepPiecesOnBoundaries(I, [&](const Value *Address) {
        PointerKindSet Possible = Kinds.getPossibleKinds(Address);
        return AllowsMisaligned
                   ? Possible.empty() || !Possible.without(Checked).empty()
                   : Possible.contains(PointerKind::Packet);
      });
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
