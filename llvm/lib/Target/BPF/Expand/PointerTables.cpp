//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a load of a pointer from a constant into a choice among addresses.
//
// Loaders do not relocate data, and the verifier takes whatever is read from a
// data section for a number. Only an instruction can make a pointer. So the
// position in the table is computed beside the address, and a switch on it
// replaces the load. The table does not change: loads that cannot be traced to
// it mean what they did. A position outside the table stops the program.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Expand/TableLookups.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t PointerSize = 8;
constexpr uint64_t MaxCopySize = 512;
constexpr unsigned MaxRounds = 16;

static bool holdsAddress(const Constant *C) {
  if (isa<ConstantAggregate>(C))
    return any_of(C->operands(), [](const Use &Member) {
      return holdsAddress(cast<Constant>(Member));
    });
  return isa<PtrToIntOperator>(C) ||
         (C->getType()->isPointerTy() && isa<GlobalValue, ConstantExpr>(C));
}

/// Whether nothing is written through \p Address, as far as it can be followed
/// through static functions.
static bool isOnlyRead(Value &Address, SmallPtrSetImpl<Value *> &Seen) {
  if (!Seen.insert(&Address).second)
    return true;
  return all_of(Address.uses(), [&](Use &U) {
    User *Next = U.getUser();
    if (isa<GEPOperator, PHINode, SelectInst>(Next))
      return isOnlyRead(*Next, Seen);
    if (auto *Return = dyn_cast<ReturnInst>(Next))
      return areAllCallsKnown(*Return->getFunction()) &&
             all_of(getDirectCalls(*Return->getFunction()),
                    [&](CallBase *Call) { return isOnlyRead(*Call, Seen); });
    if (auto *Copy = dyn_cast<MemTransferInst>(Next))
      return &U == &Copy->getRawSourceUse() && !Copy->isVolatile();
    if (auto *Call = dyn_cast<CallBase>(Next); Call && Call->isArgOperand(&U)) {
      Function *Callee = Call->getCalledFunction();
      return Call->isByValArgument(U.getOperandNo()) ||
             (Callee && Callee->hasExactDefinition() &&
              !Callee->hasFnAttribute(Attribute::Naked) &&
              U.getOperandNo() < Callee->arg_size() &&
              isOnlyRead(*Callee->getArg(U.getOperandNo()), Seen));
    }
    auto *Load = dyn_cast<LoadInst>(Next);
    return isa<ICmpInst>(Next) || (Load && !Load->isVolatile());
  });
}

static bool isNeverWritten(GlobalVariable &Variable) {
  SmallPtrSet<Value *, 16> Seen;
  Variable.removeDeadConstantUsers();
  return Variable.isConstant() ||
         (Variable.hasLocalLinkage() && !Variable.hasSection() &&
          isOnlyRead(Variable, Seen));
}

namespace {
/// What is done with the addresses of the tables.
struct TableUses {
  SmallSetVector<LoadInst *, 8> Loads;
  SmallSetVector<MemTransferInst *, 4> Copies;
  /// Calls into or out of which an address travels on its way to a load.
  SmallSetVector<CallBase *, 4> Calls;
};

class TableExpander {
public:
  TableExpander(Module &M, ExpansionContext &Context)
      : M(M), DL(M.getDataLayout()), Context(Context) {}
  bool run();

private:
  bool findUses(Value *Address, TableUses &Uses);
  bool splitCopy(MemTransferInst &Copy, bool AllowsOtherMemory);
  bool runRound(bool AllowsOtherMemory);

  Module &M;
  const DataLayout &DL;
  ExpansionContext &Context;
  TableSet Tables;
  /// For each address seen in this round, whether a pointer is read from it.
  DenseMap<Value *, bool> LeadsToLoad;
  SmallSetVector<Function *, 4> Inlined;
};
} // namespace

/// Returns whether a pointer may be read through \p Address.
bool TableExpander::findUses(Value *Address, TableUses &Uses) {
  if (auto [It, IsNew] = LeadsToLoad.try_emplace(Address, false); !IsNew)
    return It->second;
  bool Found = false;
  auto FollowThrough = [&](CallBase *Call, Value *OtherSide) {
    if (findUses(OtherSide, Uses)) {
      Uses.Calls.insert(Call);
      Found = true;
    }
  };
  for (Use &U : Address->uses()) {
    User *Next = U.getUser();
    if (isa<GEPOperator, PHINode, SelectInst>(Next)) {
      Found |= findUses(Next, Uses);
    } else if (auto *Load = dyn_cast<LoadInst>(Next)) {
      Type *Ty = Load->getType();
      if (Load->isSimple() && (Ty->isPointerTy() || Ty->isIntegerTy(64)))
        Uses.Loads.insert(Load);
      Found |=
          Ty->isPointerTy() || any_of(Load->users(), IsaPred<IntToPtrInst>);
    } else if (auto *Copy = dyn_cast<MemTransferInst>(Next)) {
      // A loader may have changed what that reads.
      if (!Copy->isVolatile())
        Uses.Copies.insert(Copy);
    } else if (auto *Call = dyn_cast<CallBase>(Next)) {
      Function *Callee = Call->getCalledFunction();
      if (Callee && Callee->hasLocalLinkage() &&
          U.getOperandNo() < Callee->arg_size())
        FollowThrough(Call, Callee->getArg(U.getOperandNo()));
    } else if (auto *Return = dyn_cast<ReturnInst>(Next)) {
      if (Return->getFunction()->hasLocalLinkage())
        for (CallBase *Call : getDirectCalls(*Return->getFunction()))
          FollowThrough(Call, Call);
    }
  }
  return LeadsToLoad[Address] = Found;
}

/// Reads a table in place of a local array that is only ever a copy of it.
static bool forwardCopy(MemTransferInst &Copy) {
  auto *Local = dyn_cast<AllocaInst>(Copy.getRawDest());
  auto *Table = dyn_cast<GlobalVariable>(Copy.getRawSource());
  SmallVector<Instruction *> Accesses;
  if (!Local || !Table || !Table->isConstant() ||
      Table->getType() != Local->getType() ||
      Table->getAlign().valueOrOne() < Local->getAlign() ||
      Local->getAllocationSize(Copy.getDataLayout()) !=
          Copy.getDataLayout().getTypeAllocSize(Table->getValueType()) ||
      !findAccesses(*Local, Accesses) || !all_of(Accesses, [&](Instruction *I) {
        return I == &Copy || isa<LoadInst, LifetimeIntrinsic>(I);
      }))
    return false;
  for (Instruction *I : Accesses)
    if (!isa<LoadInst>(I))
      I->eraseFromParent();
  replaceInstruction(*Local, Table);
  return true;
}

/// How far \p Address lies before the next word, if that is known.
static std::optional<uint64_t>
getDistanceToWord(Value *Address, MaybeAlign Claimed, const DataLayout &DL) {
  if (Claimed.valueOrOne() >= PointerSize)
    return 0;
  int64_t Offset = 0;
  if (getVerifiedAlignment(
          GetPointerBaseWithConstantOffset(Address, Offset, DL), DL) <
      PointerSize)
    return std::nullopt;
  return offsetToAlignment(Offset, Align(PointerSize));
}

/// The optimizer trims from a copy what is overwritten later. This copies apart
/// the bytes that are then left before and after the whole words.
static void trimToWords(MemTransferInst &Copy) {
  const DataLayout &DL = Copy.getDataLayout();
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  Value *Source = Copy.getRawSource(), *Target = Copy.getRawDest();
  auto Head = getDistanceToWord(Source, Copy.getSourceAlign(), DL);
  bool IsAligned = Head == getDistanceToWord(Target, Copy.getDestAlign(), DL);
  if (!Length || isa<MemMoveInst>(Copy) || !Head ||
      Length->getValue().ult(*Head + PointerSize) ||
      !(IsAligned || isa<AllocaInst>(Target)))
    return;
  uint64_t Words = alignDown(Length->getZExtValue() - *Head, PointerSize);
  IRBuilder<> B(&Copy);
  for (auto [From, To] : {std::pair<uint64_t, uint64_t>(0, *Head),
                          {*Head + Words, Length->getZExtValue()}})
    if (From != To)
      B.CreateMemCpy(createAddress(B, Target, From),
                     commonAlignment(Copy.getDestAlign().valueOrOne(), From),
                     createAddress(B, Source, From),
                     commonAlignment(Copy.getSourceAlign().valueOrOne(), From),
                     To - From);
  Copy.setSource(createAddress(B, Source, *Head));
  Copy.setDest(createAddress(B, Target, *Head));
  Copy.setLength(Words);
  Copy.setSourceAlignment(Align(PointerSize));
  Copy.setDestAlignment(
      IsAligned ? Align(PointerSize)
                : commonAlignment(Copy.getDestAlign().valueOrOne(), *Head));
}

/// Makes loads, for the next round, of a copy out of a table.
bool TableExpander::splitCopy(MemTransferInst &Copy, bool AllowsOtherMemory) {
  TableOrigins Origins{Tables, AllowsOtherMemory};
  if (!TablePlaces::trace(Copy.getRawSource(), DL, Origins))
    return false;
  // This moves the source, whose places are then traced anew.
  trimToWords(Copy);
  auto Where = TablePlaces::trace(Copy.getRawSource(), DL, Origins);
  if (!Where || Copy.getSourceAlign().valueOrOne() < PointerSize)
    return false;
  KnownBits Length = computeKnownBits(Copy.getLength(), DL);
  uint64_t Most = Length.getMaxValue().getLimitedValue();
  if (!Length.isConstant() && !Where->mayBeInOtherMemory()) {
    uint64_t Largest = 0;
    for (const TablePlaces::Place &P : Where->getAllPlaces(PointerSize, 0))
      Largest = std::max<uint64_t>(
          Largest, DL.getTypeAllocSize(P.Table->getValueType()));
    Most = std::min(Most, alignDown(Largest, PointerSize));
  }
  bool MayOverlap = isa<MemMoveInst>(Copy) && Where->mayBeInOtherMemory();
  // A temporary for part of a struct need not be aligned, and will go.
  Align Alignment =
      std::min(Copy.getDestAlign().valueOrOne(), Align(PointerSize));
  bool CanStore = Alignment == PointerSize ||
                  isa<AllocaInst>(getUnderlyingObject(Copy.getRawDest()));
  if (Most > MaxCopySize || (MayOverlap && !Length.isConstant()) ||
      Length.countMinTrailingZeros() < Log2_64(PointerSize) || !CanStore)
    return false;

  IRBuilder<> B(&Copy);
  Value *Bytes = B.CreateZExt(Copy.getLength(), B.getInt64Ty());
  BasicBlock *Done = nullptr;
  if (!Length.isConstant()) {
    stopIf(B, B.CreateICmpUGT(Bytes, B.getInt64(Most)),
           StopReason::IndexOutsideTable);
    Done = splitBlockAt(B, "copied");
  }
  for (uint64_t Offset = 0; Offset != Most; Offset += PointerSize) {
    if (Done) {
      BasicBlock *More = splitBlockAt(B, "piece");
      B.CreateCondBr(B.CreateICmpUGT(Bytes, B.getInt64(Offset)), More, Done);
      B.SetInsertPoint(More);
    }
    bool IsPointer =
        all_of(Where->getAllPlaces(PointerSize, Offset), holdsPointer);
    Value *Piece =
        B.CreateLoad(IsPointer ? B.getPtrTy() : cast<Type>(B.getInt64Ty()),
                     createAddress(B, Copy.getRawSource(), Offset));
    Value *Target = createAddress(B, Copy.getRawDest(), Offset);
    Instruction *Store = B.CreateAlignedStore(Piece, Target, Alignment);
    // Then all loads come before the first store.
    if (MayOverlap)
      B.SetInsertPoint(Store);
  }
  if (Done)
    B.CreateBr(Done);
  Copy.eraseFromParent();
  return true;
}

bool TableExpander::runRound(bool AllowsOtherMemory) {
  TableUses Uses;
  LeadsToLoad.clear();
  for (GlobalVariable *Table : Tables)
    findUses(Table, Uses);

  auto Changed = expandLookups(Uses.Loads.getArrayRef(),
                               {Tables, AllowsOtherMemory}, Context);
  for (MemTransferInst *Copy : Uses.Copies)
    if (Function *F = Copy->getFunction();
        forwardCopy(*Copy) || splitCopy(*Copy, AllowsOtherMemory))
      Changed.insert(F);
  for (CallBase *Call : Uses.Calls) {
    Function *Caller = Call->getFunction(), *Callee = Call->getCalledFunction();
    if (Context.inlineCall(*Call)) {
      Changed.insert(Caller);
      Inlined.insert(Callee);
    }
  }
  for (Function *F : Changed)
    Context.simplify(*F);
  return !Changed.empty();
}

bool TableExpander::run() {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasDefinitiveInitializer() && !Variable.use_empty() &&
        holdsAddress(Variable.getInitializer()) && isNeverWritten(Variable) &&
        DL.getTypeAllocSize(Variable.getValueType()) < MaxTableSize)
      Tables.insert(&Variable);

  // An entry may point to another table. What is still not traced when nothing
  // else changes is memory that holds real pointers.
  unsigned Rounds = 0;
  while (Rounds != MaxRounds && (runRound(false) || runRound(true)))
    ++Rounds;
  if (!Rounds)
    return false;

  for (Function *F : Inlined)
    Context.eraseIfUnused(*F);
  // Some loaders refuse relocations in data. The variable itself must stay,
  // because its debug information is already being written.
  auto ClearIfUnused = [](GlobalVariable *Table) {
    Table->removeDeadConstantUsers();
    if (!Table->hasLocalLinkage() || !Table->use_empty())
      return false;
    Table->setInitializer(Constant::getNullValue(Table->getValueType()));
    return true;
  };
  while (Tables.remove_if(ClearIfUnused))
    continue;
  return true;
}

bool bpf::expandPointerTables(Module &M, ExpansionContext &Context) {
  return TableExpander(M, Context).run();
}
