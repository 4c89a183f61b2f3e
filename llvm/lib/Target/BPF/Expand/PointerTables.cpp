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
// it mean what they did.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t PointerSize = 8;
/// Larger tables are left alone; each entry costs three instructions.
constexpr uint64_t MaxTableSize = 1 << 16;
constexpr uint64_t MaxCopySize = 512;
constexpr unsigned MaxRounds = 8;

static bool holdsAddress(const Constant *C) {
  if (isa<ConstantAggregate>(C))
    return any_of(C->operands(), [](const Use &Member) {
      return holdsAddress(cast<Constant>(Member));
    });
  return C->getType()->isPointerTy() && isa<GlobalValue, ConstantExpr>(C);
}

static bool isNeverWritten(const GlobalVariable &Variable) {
  if (Variable.isConstant())
    return true;
  GlobalStatus Status;
  return Variable.hasLocalLinkage() && !Variable.hasSection() &&
         !GlobalStatus::analyzeGlobal(&Variable, Status) &&
         Status.StoredType == GlobalStatus::NotStored;
}

/// The pointer that \p C has at \p Offset, or null if it has something else.
static Constant *getPointerAt(Constant *C, uint64_t Offset,
                              const DataLayout &DL) {
  APInt Rest(64, Offset);
  while (C && C->getType()->isAggregateType()) {
    Type *Ty = C->getType();
    std::optional<APInt> Index = DL.getGEPIndexForOffset(Ty, Rest);
    C = Index ? C->getAggregateElement(Index->getZExtValue()) : nullptr;
  }
  return C && C->getType()->isPointerTy() && Rest.isZero() ? C : nullptr;
}

namespace {
/// The places in constants to which an address may point.
struct Places {
  /// Each constant, with one offset into it. The others differ from that by a
  /// multiple of the stride.
  SmallMapVector<GlobalVariable *, int64_t, 4> Tables;
  uint64_t Stride = 0;
  DenseMap<Value *, int64_t> Seen;
};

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
  bool trace(Value *Address, int64_t Offset, Places &Result) const;
  Value *emitPosition(Value *Address, const Places &Where,
                      DenseMap<Value *, Value *> &Positions);
  bool expandLoad(LoadInst &Load);
  bool splitCopy(MemTransferInst &Copy);
  bool runRound();

  Module &M;
  const DataLayout &DL;
  ExpansionContext &Context;
  SmallSetVector<GlobalVariable *, 8> Tables;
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
      Found |= Ty->isPointerTy();
    } else if (auto *Copy = dyn_cast<MemTransferInst>(Next)) {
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

/// Adds the places of \p Address plus \p Offset. Fails if one is not constant.
bool TableExpander::trace(Value *Address, int64_t Offset,
                          Places &Result) const {
  if (isa<ConstantPointerNull, UndefValue>(Address))
    return true;
  auto AddStride = [&](uint64_t Step) {
    Result.Stride = std::gcd(Result.Stride, AbsoluteValue(int64_t(Step)));
  };
  if (auto [It, IsNew] = Result.Seen.try_emplace(Address, Offset); !IsNew) {
    AddStride(uint64_t(Offset) - It->second);
    return true;
  }
  if (auto *Table = dyn_cast<GlobalVariable>(Address)) {
    Result.Tables[Table] = Offset;
    return Tables.contains(Table) ||
           (Table->isConstant() && Table->hasDefinitiveInitializer() &&
            DL.getTypeAllocSize(Table->getValueType()) < MaxTableSize);
  }
  if (auto *Phi = dyn_cast<PHINode>(Address))
    return all_of(Phi->incoming_values(),
                  [&](Value *In) { return trace(In, Offset, Result); });
  if (auto *Select = dyn_cast<SelectInst>(Address))
    return trace(Select->getTrueValue(), Offset, Result) &&
           trace(Select->getFalseValue(), Offset, Result);

  auto *Step = dyn_cast<GEPOperator>(Address);
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  if (!Step || !Step->collectOffset(DL, 64, Indices, Fixed))
    return false;
  for (auto &[Index, Scale] : Indices) {
    unsigned Zeros = computeKnownBits(Index, DL).countMinTrailingZeros();
    AddStride(Scale.getZExtValue() << std::min(Zeros, 16u));
  }
  return trace(Step->getPointerOperand(), Offset + Fixed.getZExtValue(),
               Result);
}

/// Computes what \p Address would be if the tables lay MaxTableSize apart,
/// from zero on.
Value *TableExpander::emitPosition(Value *Address, const Places &Where,
                                   DenseMap<Value *, Value *> &Positions) {
  if (Value *Known = Positions.lookup(Address))
    return Known;
  auto PositionOf = [&](Value *V) { return emitPosition(V, Where, Positions); };
  IRBuilder<> B(M.getContext());
  if (isa<Constant>(Address)) {
    APInt Offset(64, 0);
    auto *Table = dyn_cast<GlobalVariable>(
        Address->stripAndAccumulateConstantOffsets(DL, Offset, true));
    uint64_t Number = Where.Tables.find(Table) - Where.Tables.begin();
    return B.getInt(Offset + Number * MaxTableSize);
  }
  B.SetInsertPoint(cast<Instruction>(Address));
  if (auto *Phi = dyn_cast<PHINode>(Address)) {
    PHINode *Position = B.CreatePHI(B.getInt64Ty(), Phi->getNumOperands());
    Positions[Address] = Position;
    for (Use &In : Phi->incoming_values())
      Position->addIncoming(PositionOf(In), Phi->getIncomingBlock(In));
    return Position;
  }
  Value *Position;
  if (auto *Select = dyn_cast<SelectInst>(Address)) {
    Value *IfTrue = PositionOf(Select->getTrueValue());
    Position = B.CreateSelect(Select->getCondition(), IfTrue,
                              PositionOf(Select->getFalseValue()));
  } else {
    Value *Base = PositionOf(stripOffsets(Address));
    Position = B.CreateAdd(emitOffsetFromBase(B, Address), Base);
  }
  return Positions[Address] = Position;
}

/// Each pointer that may be read, with the rising positions at which it is.
using EntryMap = MapVector<Constant *, SmallVector<uint64_t>>;

static Value *emitChoice(LoadInst &Load, Value *Position,
                         const EntryMap &Entries) {
  BasicBlock *Test = Load.getParent();
  BasicBlock *After = Test->splitBasicBlock(&Load, "chosen");
  Test->getTerminator()->eraseFromParent();
  IRBuilder<> B(&Load);
  PHINode *Phi = B.CreatePHI(Load.getType(), Entries.size());
  auto CreateBlock = [&](StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, After->getParent(), After);
  };
  auto Yield = [&](Constant *Entry) {
    BasicBlock *Block = CreateBlock("entry");
    BranchInst::Create(After, Block)->setDebugLoc(Load.getDebugLoc());
    Phi->addIncoming(Entry, Block);
    return Block;
  };

  // The verifier must not be led to a null that the program cannot read. So the
  // default is the commonest other entry, and a null that ends the table is
  // found by order: Linux 6.1 uses no range to predict a test for equality.
  const EntryMap::value_type *Default = nullptr, *Null = nullptr;
  uint64_t LastAddress = 0;
  for (const auto &Entry : Entries) {
    if (Entry.first->isNullValue()) {
      Null = &Entry;
      continue;
    }
    LastAddress = std::max(LastAddress, Entry.second.back());
    if (!Default || Entry.second.size() > Default->second.size())
      Default = &Entry;
  }
  B.SetInsertPoint(Test);
  if (Null && Null->second.back() > LastAddress) {
    Test = CreateBlock("inside");
    B.CreateCondBr(B.CreateICmpUGT(Position, B.getInt64(LastAddress)),
                   Yield(Null->first), Test);
    B.SetInsertPoint(Test);
  }
  SwitchInst *Switch = B.CreateSwitch(Position, Yield(Default->first));
  for (const auto &[Entry, Cases] : Entries) {
    if (Entry == Default->first || Cases.front() > LastAddress)
      continue;
    BasicBlock *Block = Yield(Entry);
    for (uint64_t Case : Cases)
      if (Case <= LastAddress)
        Switch->addCase(B.getInt64(Case), Block);
  }
  return Phi;
}

bool TableExpander::expandLoad(LoadInst &Load) {
  Value *Address = Load.getPointerOperand();
  Places Where;
  if (!trace(Address, 0, Where))
    return false;

  EntryMap Entries;
  int64_t Stride = Where.Stride ? Where.Stride : MaxTableSize;
  for (auto [Number, Place] : enumerate(Where.Tables)) {
    Constant *Contents = Place.first->getInitializer();
    uint64_t Size = DL.getTypeAllocSize(Contents->getType());
    for (uint64_t Offset = mod(Place.second, Stride);
         Offset + PointerSize <= Size; Offset += Stride) {
      Constant *Pointer = getPointerAt(Contents, Offset, DL);
      // The optimiser copies pointers as integers, but these may be numbers.
      if (!Pointer && !Load.getType()->isPointerTy())
        return false;
      if (!Pointer)
        continue;
      Constant *Entry =
          ConstantFoldLoadFromConst(Pointer, Load.getType(), APInt(64, 0), DL);
      if (!Entry)
        return false;
      Entries[Entry].push_back(Number * MaxTableSize + Offset);
    }
  }
  if (Entries.empty())
    return false;

  Value *Result = Entries.front().first;
  if (Entries.size() > 1) {
    DenseMap<Value *, Value *> Positions;
    Result = emitChoice(Load, emitPosition(Address, Where, Positions), Entries);
  }
  replaceInstruction(Load, Result);
  return true;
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

/// Makes loads, for the next round, of a copy out of a table.
bool TableExpander::splitCopy(MemTransferInst &Copy) {
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  Places Where;
  if (!Length || Length->getZExtValue() > MaxCopySize || Copy.isVolatile() ||
      Length->getZExtValue() % PointerSize ||
      Copy.getSourceAlign().valueOrOne() < PointerSize ||
      Copy.getDestAlign().valueOrOne() < PointerSize ||
      !trace(Copy.getRawSource(), 0, Where))
    return false;
  IRBuilder<> B(&Copy);
  for (uint64_t Offset = 0; Offset != Length->getZExtValue();
       Offset += PointerSize) {
    Value *Piece = B.CreateLoad(B.getInt64Ty(),
                                createAddress(B, Copy.getRawSource(), Offset));
    B.CreateStore(Piece, createAddress(B, Copy.getRawDest(), Offset));
  }
  Copy.eraseFromParent();
  return true;
}

bool TableExpander::runRound() {
  TableUses Uses;
  LeadsToLoad.clear();
  for (GlobalVariable *Table : Tables)
    findUses(Table, Uses);

  SmallSetVector<Function *, 4> Changed;
  for (LoadInst *Load : Uses.Loads)
    if (Function *F = Load->getFunction(); expandLoad(*Load))
      Changed.insert(F);
  for (MemTransferInst *Copy : Uses.Copies)
    if (Function *F = Copy->getFunction();
        forwardCopy(*Copy) || splitCopy(*Copy))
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

  // An entry may point to another table.
  unsigned Rounds = 0;
  while (Rounds != MaxRounds && runRound())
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
