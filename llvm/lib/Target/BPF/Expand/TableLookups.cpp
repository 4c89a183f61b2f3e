//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces loads from constant tables by choices among their entries.
//
// The type of a load does not say what it reads: the optimiser copies pointers
// as integers, and reads a union as either. So a choice has every entry that
// the load can reach. The verifier follows them all, and so must be kept from
// taking a number for an address, or an address for a number.
//
//===----------------------------------------------------------------------===//

#include "Expand/TableLookups.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <deque>

using namespace llvm;
using namespace llvm::bpf;

using Place = TablePlaces::Place;

/// Choices that are alike and have this many entries together become a
/// function.
constexpr uint64_t MostEntriesInline = 512;

/// Null if none starts at \p Place.
static const Constant *getScalarAt(const Place &Place) {
  Constant *C = Place.Table->getInitializer();
  APInt Rest(64, Place.Offset);
  while (C && C->getType()->isAggregateType()) {
    Type *Ty = C->getType();
    std::optional<APInt> Index =
        Place.Table->getDataLayout().getGEPIndexForOffset(Ty, Rest);
    C = Index ? C->getAggregateElement(Index->getZExtValue()) : nullptr;
  }
  return Rest.isZero() ? C : nullptr;
}

bool bpf::holdsPointer(const Place &Place) {
  const Constant *C = getScalarAt(Place);
  // Clang writes the address in a uintptr_t as an expression.
  return C && (C->getType()->isPointerTy() || isa<PtrToIntOperator>(C));
}

namespace {
/// What is read at each position, in rising order.
using Contents = SmallVector<std::pair<uint64_t, Constant *>>;

struct Lookup {
  LoadInst *Load;
  const TablePlaces *Where;
  TablePlaces::Reach Reach;
  Contents Entries = {};
  /// Whether the load can reach a place that has no entry.
  bool HasHoles = false;
  /// If the load repeats an earlier one, what other memory held at that time.
  Value *InOtherMemory = nullptr;
  /// If its uses need a number, what memory holds at the places without an
  /// entry.
  Value *InHoles = nullptr;
};
} // namespace

/// With \p OnlyPointers, the places that hold numbers become holes.
static Lookup readEntries(LoadInst &Load, const Lookup &Model,
                          bool OnlyPointers) {
  Lookup Result{&Load, Model.Where, Model.Reach};
  for (const Place &P : Model.Reach.Places) {
    Constant *Entry = OnlyPointers && !holdsPointer(P)
                          ? nullptr
                          : ConstantFoldLoadFromConst(
                                P.Table->getInitializer(), Load.getType(),
                                APInt(64, P.Offset), Load.getDataLayout());
    if (isa_and_present<UndefValue>(Entry))
      Entry = Constant::getNullValue(Load.getType());
    if (Entry)
      Result.Entries.emplace_back(P.Position, Entry);
    Result.HasHoles |= !Entry;
  }
  Result.HasHoles |= Result.Entries.empty();
  return Result;
}

/// Whether \p U is one of two addresses whose distance is taken.
static bool measuresDistance(const Use &U) {
  using namespace PatternMatch;
  User *I = U.getUser();
  if (isa<TruncInst>(I))
    return any_of(I->uses(), measuresDistance);
  return isa<SubOperator>(I) && match(I->getOperand(1 - U.getOperandNo()),
                                      m_TruncOrSelf(m_PtrToInt(m_Value())));
}

/// Whether the verifier would refuse \p U if it were an address.
static bool needsNumber(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (measuresDistance(U))
    return false;
  if (isa<AddOperator, SubOperator, PtrToIntInst>(I))
    return all_of(I->uses(), needsNumber);
  return isa<BinaryOperator, TruncInst, SIToFPInst, UIToFPInst>(I) ||
         (isa<GetElementPtrInst>(I) && U.getOperandNo());
}

/// Adds the uses that read or write memory through \p V.
static void findDereferences(Value *V, SmallVectorImpl<Use *> &Found) {
  for (Use &U : V->uses()) {
    User *Next = U.getUser();
    auto *Call = dyn_cast<CallInst>(Next);
    if (isa<IntToPtrInst, GetElementPtrInst>(Next) && !U.getOperandNo())
      findDereferences(Next, Found);
    else if (isa<LoadInst>(Next) ||
             (isa<StoreInst>(Next) && U.getOperandNo() == 1) ||
             (Call && V->getType()->isPointerTy() && !isa<MemIntrinsic>(Call) &&
              Call->paramHasNonNullAttr(U.getOperandNo(), false) &&
              getLibraryRoutine(*Call).starts_with("str")))
      Found.push_back(&U);
  }
}

/// Gives loads of their own to the uses of \p Whole that need an address or a
/// number, and adds them to \p Lookups. The latter read numbers from memory.
static void separateUses(const Lookup &Whole,
                         SmallVectorImpl<Lookup> &Lookups) {
  LoadInst &Load = *Whole.Load;
  auto Repeat = [&](Instruction *Before) {
    auto *Copy = cast<LoadInst>(Load.clone());
    Copy->dropUnknownNonDebugMetadata();
    Copy->insertBefore(Before->getIterator());
    return Copy;
  };
  SmallVector<Use *> Dereferences;
  findDereferences(&Load, Dereferences);
  LoadInst *Real = nullptr;
  if (any_of(Load.uses(), needsNumber) ||
      (Whole.Where->mayBeInOtherMemory() && !Dereferences.empty())) {
    Real = Repeat(&Load);
    Real->setVolatile(true);
  }
  for (Use *U : Dereferences) {
    // Only here is a number known to be an error.
    auto *Access = cast<Instruction>(U->getUser());
    IRBuilder<> B(Access);
    LoadInst *Copy = Repeat(Access);
    U->set(B.CreatePtrAdd(B.CreateIntToPtr(Copy, U->get()->getType()),
                          emitOffsetFromBase(B, U->get())));
    Lookups.push_back(readEntries(*Copy, Whole, /*OnlyPointers=*/true));
    Lookups.back().InOtherMemory = Real;
  }
  if (none_of(Load.uses(), needsNumber))
    return;
  // Each address is a path for the verifier. Many that are not written as
  // numbers belong to a table of unions, whose tags keep the program from them.
  constexpr unsigned MostMembers = 16;
  if (count_if(Whole.Reach.Places, [](const Place &P) {
        const Constant *Entry = getScalarAt(P);
        return Entry && Entry->getType()->isPointerTy();
      }) > MostMembers) {
    Load.replaceUsesWithIf(Real, needsNumber);
    return;
  }
  LoadInst *Number = Repeat(&Load);
  Load.replaceUsesWithIf(Number, needsNumber);
  Lookups.push_back(readEntries(*Number, Whole, /*OnlyPointers=*/true));
  Lookups.back().InHoles = Real;
}

/// Ends the block of \p B with a choice, which goes on to \p Phi.
static void emitChoice(IRBuilderBase &B, Value *Position, const Lookup &What,
                       PHINode &Phi) {
  BasicBlock *After = Phi.getParent();
  auto CreateBlock = [&](StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, After->getParent(), After);
  };
  DenseMap<Constant *, BasicBlock *> Blocks;
  auto Yield = [&](Constant *Entry) {
    BasicBlock *&Block = Blocks[Entry];
    if (!Block) {
      Block = CreateBlock("entry");
      BranchInst::Create(After, Block)
          ->setDebugLoc(B.getCurrentDebugLocation());
      Phi.addIncoming(Entry, Block);
    }
    return Block;
  };

  // The verifier must not be led to a null that the program cannot read. So the
  // default is the commonest other entry, and a null that ends the table is
  // found by order: Linux 6.1 uses no range to predict a test for equality.
  ArrayRef Entries = What.Entries;
  Constant *Default = nullptr;
  if (!What.HasHoles) {
    while (Entries.size() > 1 && Entries.back().second->isNullValue())
      Entries = Entries.drop_back();
    DenseMap<Constant *, unsigned> Counts;
    Default = Entries.front().second;
    for (Constant *Entry : make_second_range(Entries))
      if (!Entry->isNullValue() && ++Counts[Entry] > Counts.lookup(Default))
        Default = Entry;
  }
  if (Entries.size() != What.Entries.size()) {
    BasicBlock *Inside = CreateBlock("inside");
    B.CreateCondBr(B.CreateICmpUGT(Position, B.getInt64(Entries.back().first)),
                   Yield(What.Entries.back().second), Inside);
    B.SetInsertPoint(Inside);
  }
  SwitchInst *Switch = B.CreateSwitch(
      Position,
      Default ? Yield(Default) : createStop(B, StopReason::IndexOutsideTable));
  for (auto [Case, Entry] : Entries)
    if (Entry != Default)
      Switch->addCase(B.getInt64(Case), Yield(Entry));
}

static Function *createLookupRoutine(const Lookup &What) {
  IRBuilder<> B(What.Load->getContext());
  Function *Routine = createRoutine(
      *What.Load->getModule(),
      FunctionType::get(What.Load->getType(), B.getInt64Ty(), false),
      "__bpf_table_entry");
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "chosen", Routine));
  PHINode *Phi = B.CreatePHI(What.Load->getType(), What.Entries.size());
  B.CreateRet(Phi);
  B.SetInsertPoint(&Routine->getEntryBlock());
  emitChoice(B, Routine->getArg(0), What, *Phi);
  describeRoutine(*Routine);
  return Routine;
}

static Value *isOutside(IRBuilderBase &B, Value *Position,
                        ArrayRef<Place> Places) {
  Value *Result = nullptr;
  while (!Places.empty()) {
    ArrayRef InTable = Places.take_while(
        [&](const Place &P) { return P.Table == Places.front().Table; });
    Places = Places.drop_front(InTable.size());
    const Place &Last = InTable.back();
    uint64_t Start = Last.Position - Last.Offset;
    Value *Beyond = B.CreateICmpUGT(
        Start ? B.CreateSub(Position, B.getInt64(Start)) : Position,
        B.getInt64(Last.Offset));
    Result = Result ? B.CreateAnd(Result, Beyond) : Beyond;
  }
  return Result;
}

/// An address in data reads as a small number, so each gets an arm of its own.
static Value *emitNumber(const Lookup &What, Value *Position) {
  IRBuilder<> B(What.Load);
  BasicBlock *After = splitBlockAt(B, "number");
  auto *Phi = PHINode::Create(What.Load->getType(), What.Entries.size(), "",
                              After->begin());
  Phi->addIncoming(What.InHoles, B.GetInsertBlock());
  SwitchInst *Switch = B.CreateSwitch(Position, After);
  for (auto [Case, Entry] : What.Entries) {
    if (Entry->isNullValue())
      continue;
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "address",
                                        After->getParent(), After));
    Switch->addCase(B.getInt64(Case), B.GetInsertBlock());
    // A function or a label will get a number of its own.
    const Value *Address =
        isa<PtrToIntOperator>(Entry) ? Entry->getOperand(0) : Entry;
    Value *Number = isa<GlobalVariable>(getUnderlyingObject(Address))
                        ? createConversionInPlace(B, Entry)
                        : Entry;
    Phi->addIncoming(Number, B.GetInsertBlock());
    B.CreateBr(After);
  }
  return Phi;
}

static Value *emitLookup(const Lookup &What, Value *Position,
                         Function *Routine) {
  if (What.InHoles)
    return emitNumber(What, Position);
  IRBuilder<> B(What.Load);
  BasicBlock *After = splitBlockAt(B, "chosen");
  auto *Phi = PHINode::Create(What.Load->getType(), What.Entries.size(), "",
                              After->begin());
  auto Yield = [&](Value *Result) {
    Phi->addIncoming(Result, B.GetInsertBlock());
    B.CreateBr(After);
  };
  if (What.Where->mayBeInOtherMemory()) {
    BasicBlock *InTable = splitBlockAt(B, "table"),
               *Elsewhere = splitBlockAt(B, "memory");
    B.CreateCondBr(What.Where->emitIsInOtherMemory(B, Position), Elsewhere,
                   InTable);
    B.SetInsertPoint(Elsewhere);
    // Volatile, so that no later round takes it up again.
    Yield(What.InOtherMemory
              ? What.InOtherMemory
              : B.CreateAlignedLoad(
                    Phi->getType(), What.Load->getPointerOperand(),
                    What.Load->getAlign(), /*isVolatile=*/true));
    B.SetInsertPoint(InTable);
  }
  if (What.Reach.MayBeOutside && !What.HasHoles)
    stopIf(B, isOutside(B, Position, What.Reach.Places),
           StopReason::IndexOutsideTable);
  if (Routine)
    Yield(createRoutineCall(B, Routine, Position));
  else
    emitChoice(B, Position, What, *Phi);
  return Phi;
}

/// Finds what each of \p Loads yields that reads only pointers. In a linked
/// list, a load's address depends on its own result.
static void findLoadedPointers(ArrayRef<LoadInst *> Loads,
                               TableOrigins &Origins) {
  for (LoadInst *Load : Loads)
    if (Load->getType()->isPointerTy())
      Origins.Loaded[Load];
  for (bool Changed = true; std::exchange(Changed, false);)
    for (LoadInst *Load : Loads) {
      if (!Origins.Loaded.contains(Load))
        continue;
      const DataLayout &DL = Load->getDataLayout();
      auto Where = TablePlaces::trace(Load->getPointerOperand(), DL, Origins);
      Lookup All{Load, nullptr, {}};
      if (Where)
        All.Reach.Places = Where->getAllPlaces(DL.getPointerSize(), 0);
      All = readEntries(*Load, All, /*OnlyPointers=*/true);
      if (!Where || Where->mayBeInOtherMemory() ||
          All.Entries.size() != All.Reach.Places.size()) {
        Changed = Origins.Loaded.erase(Load);
        continue;
      }
      for (Constant *Entry : make_second_range(All.Entries))
        Changed |= Origins.Loaded[Load].insert(Entry);
    }
}

/// Finds the lookups, before anything changes. \p Traces owns their places.
static SmallVector<Lookup> findLookups(ArrayRef<LoadInst *> Loads,
                                       const TableOrigins &Origins,
                                       std::deque<TablePlaces> &Traces,
                                       ExpansionContext &Context) {
  SmallVector<Lookup> Found;
  DenseMap<Function *, LazyValueInfo *> Ranges;
  for (LoadInst *Load : Loads) {
    auto Where = TablePlaces::trace(Load->getPointerOperand(),
                                    Load->getDataLayout(), Origins);
    if (!Where)
      continue;
    LazyValueInfo *&Own = Ranges[Load->getFunction()];
    if (!Own)
      Own = &Context.analyze<LazyValueAnalysis>(*Load->getFunction());
    TablePlaces::Reach Reach = Where->getReach(*Load, *Own);
    // Others may count on this load's becoming a choice, even among nothing.
    if (Origins.Loaded.contains(Load) || any_of(Reach.Places, holdsPointer))
      Found.push_back(
          {Load, &Traces.emplace_back(std::move(*Where)), std::move(Reach)});
  }
  // What was taken for other memory must not turn into a table meanwhile.
  SmallVector<LoadInst *> Opaque;
  for (const Lookup &What : Found)
    if (!Origins.Loaded.contains(What.Load))
      Opaque.push_back(What.Load);
  erase_if(Found, [&](const Lookup &What) {
    return any_of(Opaque,
                  [&](LoadInst *L) { return What.Where->dependsOn(*L); });
  });
  return Found;
}

SmallSetVector<Function *, 4> bpf::expandLookups(ArrayRef<LoadInst *> Loads,
                                                 TableOrigins Origins,
                                                 ExpansionContext &Context) {
  findLoadedPointers(Loads, Origins);
  std::deque<TablePlaces> Traces;
  SmallVector<Lookup> Lookups;
  for (const Lookup &Whole : findLookups(Loads, Origins, Traces, Context)) {
    if (!all_of(Whole.Reach.Places, holdsPointer))
      separateUses(Whole, Lookups);
    Lookups.push_back(readEntries(*Whole.Load, Whole, /*OnlyPointers=*/false));
  }

  struct Alike {
    uint64_t Count = 0;
    Function *Routine = nullptr;
  };
  std::map<Contents, Alike> Groups;
  for (const Lookup &What : Lookups)
    ++Groups[What.Entries].Count;

  // Positions are computed last, when the loads in addresses are choices too.
  // Until then each is stood in for by its address.
  SmallVector<std::pair<Instruction *, const TablePlaces *>> StandIns;
  SmallSetVector<Function *, 4> Changed;
  for (const Lookup &What : Lookups) {
    LoadInst &Load = *What.Load;
    Changed.insert(Load.getFunction());
    if (Load.use_empty()) {
      Load.eraseFromParent();
      continue;
    }
    Alike &Group = Groups[What.Entries];
    bool Shares = Group.Count > 1 && !What.HasHoles &&
                  Group.Count * What.Entries.size() > MostEntriesInline &&
                  !mayHoldLock(*Load.getFunction()) &&
                  none_of(Traces, [&](auto &T) { return T.dependsOn(Load); });
    if (Shares && !Group.Routine)
      Group.Routine = createLookupRoutine(What);
    auto *Position = new PtrToIntInst(Load.getPointerOperand(),
                                      Type::getInt64Ty(Load.getContext()), "",
                                      Load.getIterator());
    StandIns.emplace_back(Position, What.Where);
    replaceInstruction(
        Load, emitLookup(What, Position, Shares ? Group.Routine : nullptr));
  }
  for (auto [StandIn, Where] : StandIns)
    replaceInstruction(*StandIn, Where->emitPosition(StandIn->getOperand(0)));
  return Changed;
}
