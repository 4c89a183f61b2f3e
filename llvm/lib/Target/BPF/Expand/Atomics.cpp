//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds the atomic operations that a CPU lacks from those that it has.
//
// Every CPU has plain loads and stores, which are atomic, and fully ordered
// operations on a word of 32 or 64 bits. Orders are made with barriers, and a
// narrow operation works on the word around it.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::bpf;

static cl::opt<unsigned> MaxAttempts(
    "bpf-atomic-attempts", cl::init(256),
    cl::desc("BPF: how often to try an atomic operation that needs a "
             "compare-and-swap loop, before giving it up"));

constexpr uint64_t NarrowestWord = 4;
/// How deep in static functions an operation may be, below its object.
constexpr unsigned MaxInliningRounds = 8;

namespace {
/// What all atomic accesses have.
struct Access {
  explicit Access(const Instruction &I) {
    Type *Ty;
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
      Ty = Update->getType();
      Alignment = Update->getAlign();
    } else if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
      Ty = Swap->getNewValOperand()->getType();
      Alignment = Swap->getAlign();
    } else {
      Ty = getLoadStoreType(&I);
      Alignment = getLoadStoreAlignment(&I);
    }
    Size = I.getDataLayout().getTypeStoreSize(Ty);
  }
  bool isPossible() const { return Size <= 8 && Alignment >= Size; }

  uint64_t Size;
  Align Alignment;
};

/// A value's place in the word that holds it.
class Field {
public:
  Field(IRBuilderBase &B, Value *Address, Type *WordType, Value *Shift,
        uint64_t Size)
      : Address(Address), WordType(WordType), B(B), Shift(Shift),
        Bits(B.getIntNTy(8 * Size)) {}

  /// A word that is zero but for \p V.
  Value *place(Value *V) const {
    return B.CreateShl(
        B.CreateZExt(B.CreateBitOrPointerCast(V, Bits), WordType), Shift);
  }
  Value *getOtherBits() const {
    return B.CreateNot(place(Constant::getAllOnesValue(Bits)));
  }
  Value *insert(Value *Whole, Value *V) const {
    return Bits == WordType
               ? place(V)
               : B.CreateOr(B.CreateAnd(Whole, getOtherBits()), place(V));
  }
  Value *extract(Value *Whole, Type *Ty) const {
    return B.CreateBitOrPointerCast(
        B.CreateTrunc(B.CreateLShr(Whole, Shift), Bits), Ty);
  }
  /// Whether a carry out of the field leaves the word.
  bool isTopmost() const {
    auto *Fixed = dyn_cast<ConstantInt>(Shift);
    return Fixed && Fixed->getZExtValue() + Bits->getIntegerBitWidth() ==
                        WordType->getIntegerBitWidth();
  }

  Value *const Address;
  Type *const WordType;

private:
  IRBuilderBase &B;
  Value *Shift;
  Type *Bits;
};
} // namespace

static bool isBitwise(AtomicRMWInst::BinOp Operation) {
  return is_contained(
      {AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Xor}, Operation);
}

static bool isAdditive(AtomicRMWInst::BinOp Operation) {
  return Operation == AtomicRMWInst::Add || Operation == AtomicRMWInst::Sub;
}

/// Whether \p I is an operation that BPF has in no width.
static bool lacksInstruction(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && !isBitwise(Update->getOperation()) &&
         !isAdditive(Update->getOperation()) &&
         Update->getOperation() != AtomicRMWInst::Xchg;
}

static bool isSelectable(const Instruction &I,
                         const ExpansionContext &Context) {
  if (!I.isAtomic())
    return true;
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getSyncScopeID() == SyncScope::SingleThread;
  if (!Access(I).isPossible())
    return false;
  if (isa<LoadInst, StoreInst>(I)) {
    AtomicOrdering Order = isa<LoadInst>(I) ? cast<LoadInst>(I).getOrdering()
                                            : cast<StoreInst>(I).getOrdering();
    return !isStrongerThanMonotonic(Order) ||
           (Order != AtomicOrdering::SequentiallyConsistent &&
            Context.hasFeature(BPF::FeatureLoadAcqStoreRel));
  }
  return Access(I).Size >= NarrowestWord && !lacksInstruction(I);
}

std::string bpf::describeUnsupportedAtomic(const Instruction &I,
                                           const ExpansionContext &Context) {
  if (isSelectable(I, Context))
    return "";
  uint64_t Size = Access(I).Size;
  if (Size > 8)
    return "BPF has no atomic operation on " + utostr(Size) +
           " bytes; use at most 8, or protect the object with a bpf_spin_lock";
  if (!Access(I).isPossible())
    return "an atomic operation on " + utostr(Size) +
           " bytes needs an address that is a multiple of that; align the "
           "object";
  if (lacksInstruction(I) && !MaxAttempts.getNumOccurrences())
    return ("BPF has no atomic '" +
            AtomicRMWInst::getOperationName(
                cast<AtomicRMWInst>(I).getOperation()) +
            "', and the verifier allows no endless retrying; write a "
            "compare-and-swap loop with a bound, or ask for one with -mllvm "
            "-bpf-atomic-attempts=N")
        .str();
  return "this " + utostr(Size) +
         "-byte atomic operation must work on the 4-byte word around it, whose "
         "position is not known; use a variable of 4 bytes, or apply "
         "__builtin_assume_aligned(p, 4) to the pointer to its struct";
}

namespace {
class AtomicExpander {
public:
  explicit AtomicExpander(Function &F) : F(F), B(F.getContext()) {}
  void expand(Instruction &I);

private:
  void emitBarrier();
  void expandLoad(LoadInst &Load);
  void expandStore(StoreInst &Store);
  bool alignObjects(Value *Base, Instruction &I, Align Word);
  std::optional<Field> locate(Instruction &I);
  Value *expandUpdate(AtomicRMWInst &Update, const Field &Place);
  Value *emitAttempts(Instruction &I, const Field &Place);

  Function &F;
  IRBuilder<> B;
  AllocaInst *BarrierSlot = nullptr;
};
} // namespace

/// An exchange is fully ordered, wherever it happens.
void AtomicExpander::emitBarrier() {
  if (!BarrierSlot)
    BarrierSlot = createStackSlot(B, 8, Align(8), "barrier");
  // The verifier wants the slot written before it is read.
  B.CreateAlignedStore(B.getInt64(0), BarrierSlot, Align(8), true);
  B.CreateAtomicRMW(AtomicRMWInst::Xchg, BarrierSlot, B.getInt64(0), Align(8),
                    AtomicOrdering::SequentiallyConsistent)
      ->setVolatile(true);
}

// A sequentially consistent store ends in a barrier, so no load needs to start
// with one.
void AtomicExpander::expandLoad(LoadInst &Load) {
  Load.setOrdering(AtomicOrdering::Monotonic);
  B.SetInsertPoint(Load.getParent(), std::next(Load.getIterator()));
  B.SetCurrentDebugLocation(Load.getDebugLoc());
  emitBarrier();
}

void AtomicExpander::expandStore(StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  if (Access(Store).Size >= NarrowestWord && Stored->getType()->isIntegerTy()) {
    B.CreateAtomicRMW(AtomicRMWInst::Xchg, Store.getPointerOperand(), Stored,
                      Store.getAlign(), Store.getOrdering())
        ->setVolatile(Store.isVolatile());
    Store.eraseFromParent();
    return;
  }
  emitBarrier();
  if (Store.getOrdering() == AtomicOrdering::SequentiallyConsistent) {
    B.SetInsertPoint(Store.getParent(), std::next(Store.getIterator()));
    B.SetCurrentDebugLocation(Store.getDebugLoc());
    emitBarrier();
  }
  Store.setOrdering(AtomicOrdering::Monotonic);
}

/// Keeps the section of \p Variable from ending inside one of its words.
static void padSection(GlobalVariable &Variable, Align Word) {
  Module &M = *Variable.getParent();
  std::string Name = (Variable.getName() + ".padding").str();
  if (isAligned(Word,
                M.getDataLayout().getTypeAllocSize(Variable.getValueType())) ||
      M.getNamedGlobal(Name))
    return;
  // It is zero if the variable is, so that both go to .bss or neither.
  Constant *Filler =
      ConstantInt::get(Type::getInt8Ty(M.getContext()),
                       !Variable.getInitializer()->isNullValue());
  auto *Padding = new GlobalVariable(M, Filler->getType(), false,
                                     GlobalValue::PrivateLinkage, Filler, Name);
  Padding->setSection(Variable.getSection());
  Padding->setAlignment(Word);
}

/// Makes \p Base the start of a word, if it is not known to be one.
bool AtomicExpander::alignObjects(Value *Base, Instruction &I, Align Word) {
  const DataLayout &DL = F.getDataLayout();
  DominatorTree Dominators(F);
  AssumptionCache Assumptions(F);
  auto IsAligned = [&](Value *Pointer) {
    return getKnownAlignment(Pointer, DL, &I, &Assumptions, &Dominators) >=
           Word;
  };
  bool AreAllAligned = true;
  for (Value *Object : getChoices(Base)) {
    auto *Variable = dyn_cast<GlobalVariable>(Object);
    auto *Slot = dyn_cast<AllocaInst>(Object);
    auto *Call = dyn_cast<CallBase>(Object);
    if (Variable && Variable->hasInitializer()) {
      Variable->setAlignment(std::max(Word, DL.getPreferredAlign(Variable)));
      padSection(*Variable, Word);
    } else if (Slot) {
      Slot->setAlignment(std::max(Word, Slot->getAlign()));
    } else if (!Call || !getHelperNumber(*Call)) {
      // Map values, like all else that helpers return, are aligned to 8.
      AreAllAligned &= IsAligned(Object);
    }
  }
  return AreAllAligned || IsAligned(Base);
}

/// \p Address as a base and an offset. The optimizer merges the operations of
/// several arms, and that leaves their offsets behind a choice of addresses.
static std::pair<Value *, Value *>
splitAddress(Value *Address, Instruction &Before, unsigned Depth = 0) {
  constexpr unsigned Deepest = 3;
  IRBuilder<> B(&Before);
  Value *Base = stripOffsets(Address), *Offset = emitOffsetFromBase(B, Address);
  auto *Choice = dyn_cast<Instruction>(Base);
  if (!isa_and_nonnull<PHINode, SelectInst>(Choice) || Depth == Deepest ||
      all_of(getChoices(Base), [](Value *V) { return stripOffsets(V) == V; }))
    return {Base, Offset};

  Instruction *Bases = Choice->clone(), *Offsets = Choice->clone();
  Offsets->mutateType(B.getInt64Ty());
  auto *Phi = dyn_cast<PHINode>(Choice);
  SmallDenseMap<std::pair<Value *, Instruction *>, std::pair<Value *, Value *>>
      Parts;
  for (Use &U : drop_begin(Choice->operands(), !Phi)) {
    Instruction *Place =
        Phi ? Phi->getIncomingBlock(U)->getTerminator() : Choice;
    auto [Entry, IsNew] = Parts.try_emplace({U, Place});
    if (IsNew)
      Entry->second = splitAddress(U, *Place, Depth + 1);
    Bases->setOperand(U.getOperandNo(), Entry->second.first);
    Offsets->setOperand(U.getOperandNo(), Entry->second.second);
  }
  Bases->insertBefore(Choice->getIterator());
  Offsets->insertBefore(Choice->getIterator());
  return {Bases, B.CreateAdd(Offsets, Offset)};
}

std::optional<Field> AtomicExpander::locate(Instruction &I) {
  Access What(I);
  uint64_t WordSize = std::max(What.Size, NarrowestWord);
  Type *WordType = B.getIntNTy(8 * WordSize);
  Value *Address = I.getOperand(0), *Base = stripOffsets(Address);
  Value *Byte = B.getInt64(0);
  if (What.Size < WordSize) {
    // The verifier forbids masking a pointer, except in an arena.
    Value *Offset = nullptr;
    if (alignObjects(Base, I, Align(WordSize))) {
      Offset = emitOffsetFromBase(B, Address);
    } else if (!Address->getType()->getPointerAddressSpace() &&
               What.Alignment < WordSize) {
      std::tie(Base, Offset) = splitAddress(Address, I);
      if (!alignObjects(Base, I, Align(WordSize)))
        return std::nullopt;
    }
    if (Offset) {
      Byte = B.CreateAnd(Offset, WordSize - 1);
      Address = B.CreatePtrAdd(Base, B.CreateAnd(Offset, -WordSize));
    } else if (Address->getType()->getPointerAddressSpace()) {
      Byte =
          B.CreateAnd(B.CreatePtrToInt(Address, B.getInt64Ty()), WordSize - 1);
      Address = B.CreatePtrAdd(Address, B.CreateNeg(Byte));
    }
  }
  if (F.getDataLayout().isBigEndian())
    Byte = B.CreateSub(B.getInt64(WordSize - What.Size), Byte);
  return Field(B, Address, WordType,
               B.CreateTrunc(B.CreateShl(Byte, 3), WordType), What.Size);
}

/// Repeats a compare-and-swap of the word until nobody has come between.
Value *AtomicExpander::emitAttempts(Instruction &I, const Field &Place) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  if (!MaxAttempts.getNumOccurrences() && !(Swap && Swap->isWeak()))
    reportWarning(
        I,
        "this " + Twine(Access(I).Size) +
            "-byte atomic operation is a compare-and-swap loop, "
            "and is lost if other CPUs get in its way " +
            Twine(MaxAttempts) +
            " times; use a variable of 4 bytes, or accept a bound with -mllvm "
            "-bpf-atomic-attempts=N");

  LoadInst *First = B.CreateLoad(Place.WordType, Place.Address);
  First->setAtomic(AtomicOrdering::Monotonic);
  LoopBuilder Loop(B, {First, B.getInt64(std::max<unsigned>(MaxAttempts, 1))});
  Type *Ty = I.getOperand(1)->getType();
  Value *Expected = Loop[0], *New;
  if (Update) {
    New = buildAtomicRMWValue(Update->getOperation(), B,
                              Place.extract(Loop[0], Ty),
                              Update->getValOperand());
  } else {
    Expected = Place.insert(Loop[0], Swap->getCompareOperand());
    New = Swap->getNewValOperand();
  }
  Value *Attempt = B.CreateAtomicCmpXchg(
      Place.Address, Expected, Place.insert(Loop[0], New), First->getAlign(),
      AtomicOrdering::SequentiallyConsistent,
      AtomicOrdering::SequentiallyConsistent);
  Value *Seen = B.CreateExtractValue(Attempt, 0);
  Value *Old = Place.extract(Seen, Ty);
  Loop.exitIf(B.CreateICmpEQ(Seen, Expected), {Old, B.getTrue()});
  if (Swap)
    Loop.exitIf(B.CreateICmpNE(Old, Swap->getCompareOperand()),
                {Old, B.getFalse()});
  Value *Remaining = B.CreateSub(Loop[1], B.getInt64(1));
  Loop.exitIf(B.CreateIsNull(Remaining), {Old, B.getFalse()});
  SmallVector<Value *> Results = Loop.close({Seen, Remaining});
  if (Update)
    return Results[0];
  Value *Pair =
      B.CreateInsertValue(PoisonValue::get(I.getType()), Results[0], 0);
  return B.CreateInsertValue(Pair, Results[1], 1);
}

Value *AtomicExpander::expandUpdate(AtomicRMWInst &Update, const Field &Place) {
  AtomicRMWInst::BinOp Operation = Update.getOperation();
  if (auto *Stored = dyn_cast<ConstantInt>(Update.getValOperand());
      Stored && Operation == AtomicRMWInst::Xchg) {
    if (Stored->isZero())
      Operation = AtomicRMWInst::And;
    else if (Stored->isMinusOne())
      Operation = AtomicRMWInst::Or;
  }
  if (!isBitwise(Operation) && !(isAdditive(Operation) && Place.isTopmost()))
    return emitAttempts(Update, Place);

  Value *Operand = Place.place(Update.getValOperand());
  if (Operation == AtomicRMWInst::And)
    Operand = B.CreateOr(Operand, Place.getOtherBits());
  AtomicRMWInst *Wide = B.CreateAtomicRMW(Operation, Place.Address, Operand,
                                          MaybeAlign(), Update.getOrdering());
  Wide->setVolatile(Update.isVolatile());
  return Update.use_empty() ? PoisonValue::get(Update.getType())
                            : Place.extract(Wide, Update.getType());
}

void AtomicExpander::expand(Instruction &I) {
  B.SetInsertPoint(&I);
  if (isa<FenceInst>(I)) {
    emitBarrier();
    I.eraseFromParent();
    return;
  }
  if (!Access(I).isPossible() ||
      (lacksInstruction(I) && !MaxAttempts.getNumOccurrences()))
    return;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return expandLoad(*Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return expandStore(*Store);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (std::optional<Field> Place = locate(I))
    replaceInstruction(I, Update ? expandUpdate(*Update, *Place)
                                 : emitAttempts(I, *Place));
}

/// Expands what it can in \p F. Returns whether it might do more if it knew the
/// arguments.
static bool expandFunction(Function &F, ExpansionContext &Context,
                           bool &Changed) {
  auto Find = [&] {
    return findInstructions<Instruction>(F, [&](Instruction &I) {
      return I.isAtomic() && !isSelectable(I, Context);
    });
  };
  SmallVector<Instruction *> Operations = Find();
  if (Operations.empty())
    return false;
  Changed = true;
  AtomicExpander Expander(F);
  for (Instruction *I : Operations)
    Expander.expand(*I);
  return any_of(Find(), [&](Instruction *I) {
    return Access(*I).Size < NarrowestWord &&
           isa<Argument>(stripOffsets(I->getOperand(0)));
  });
}

bool bpf::expandAtomics(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (unsigned Round = 0; Round != MaxInliningRounds; ++Round) {
    SmallVector<Function *> ToInline;
    for (Function &F : M)
      if (expandFunction(F, Context, Changed) && areAllCallsKnown(F))
        ToInline.push_back(&F);
    if (ToInline.empty())
      break;
    for (Function *F : ToInline) {
      for (CallBase *Call : getDirectCalls(*F))
        Context.inlineCall(*Call);
      Context.eraseIfUnused(*F);
    }
  }
  return Changed;
}
