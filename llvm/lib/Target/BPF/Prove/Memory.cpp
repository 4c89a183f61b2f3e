//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What memory holds: the numbers that were last stored or loaded, and tables.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "Kernel/Limits.h"
#include "Kernel/Symbols.h"
#include "Prove/Interpreter.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;

Value *prove::getMovedNumber(const Access &A) {
  auto *I = cast<Instruction>(A.Pointer->getUser());
  if (!isa<LoadInst, StoreInst>(I) || I->isVolatile() || I->isAtomic())
    return nullptr;
  Value *Moved = isa<LoadInst>(I) ? I : I->getOperand(0);
  return isFollowed(Moved) && Moved->getType()->isIntegerTy(
                                  cast<ConstantInt>(A.Size)->getZExtValue() * 8)
             ? Moved
             : nullptr;
}

Constant *prove::getContents(const Value *Object) {
  const auto *Table = dyn_cast<GlobalVariable>(Object);
  return Table && hasFixedContents(*Table)
             ? const_cast<Constant *>(Table->getInitializer())
             : nullptr;
}

std::optional<Integer> prove::getConstantWritten(const Access &A,
                                                 int64_t Offset, int64_t Size,
                                                 bool IsSigned) {
  auto *I = cast<Instruction>(A.Pointer->getUser());
  const auto *Start = dyn_cast<ConstantInt>(A.Offset),
             *Length = dyn_cast<ConstantInt>(A.Size);
  if (!A.Writes || !Start || !Length || I->isVolatile())
    return std::nullopt;
  Integer Within = Integer(Offset) - Start->getSExtValue();
  if (Within < 0 || Within + Size > Length->getSExtValue())
    return std::nullopt;
  Type *Ty = Type::getIntNTy(I->getContext(), 8 * Size);
  Constant *Whole = nullptr;
  if (isa<StoreInst>(I)) {
    Whole = dyn_cast<ConstantInt>(I->getOperand(0));
  } else if (isa<MemTransferInst>(I)) {
    Whole = getContents(I->getOperand(1));
  } else if (isa<MemSetInst>(I) && isa<ConstantInt>(I->getOperand(1))) {
    Whole = ConstantInt::get(
        Ty, APInt::getSplat(8 * Size,
                            cast<ConstantInt>(I->getOperand(1))->getValue()));
    Within = 0;
  }
  const auto *Part =
      Whole ? dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
                  Whole, Ty, APInt(64, int64_t(Within)), I->getDataLayout()))
            : nullptr;
  if (!Part)
    return std::nullopt;
  return IsSigned ? Part->getSExtValue()
                  : Integer::fromUnsigned(Part->getZExtValue());
}

std::optional<Linear> Cell::getBlank() const {
  switch (Is) {
  case Number:
  case WrittenZero:
    return std::nullopt;
  case FoundZero:
    return -1;
  case Filled:
    return Offset;
  // Any bounds hold of no elements. These are the soonest replaced.
  case Least:
    return 2 * LongestPacket;
  case Greatest:
    return -2 * LongestPacket;
  }
  llvm_unreachable("a cell of no kind");
}

Domain Cell::getDomain() const {
  if (Is != Number)
    return {INT64_MIN, Integer::fromUnsigned(UINT64_MAX)};
  Integer Lowest = IsSigned ? -Integer::getPowerOfTwo(8 * Size - 1) : 0;
  return {Lowest, Lowest + Integer::getPowerOfTwo(8 * Size) - 1};
}

/// An offset that varies is no obstacle: some way to its definition passes no
/// access, so that the cell is empty there.
std::optional<unsigned> Interpreter::findCell(const Access &A) const {
  if (getMovedNumber(A))
    for (auto [Index, C] : enumerate(Cells))
      if (C.Is == Cell::Number && C.getRoot() == A.Root &&
          C.Source->Offset == A.Offset && C.Source->Size == A.Size)
        return Index;
  return std::nullopt;
}

/// \p Moved gets the numbers that go in and out of the new cell.
void Interpreter::addCell(const Access &Load, SmallVectorImpl<Value *> &Moved) {
  if (!getMovedNumber(Load) || findCell(Load))
    return;
  const auto *Offset = dyn_cast<ConstantInt>(Load.Offset);
  Cell New = {Cell::Number, &Load, cast<ConstantInt>(Load.Size)->getSExtValue(),
              /*IsSigned=*/false};
  SmallVector<Value *> Numbers;
  bool IsUseful = false;
  for (const Access &Other : Wanted.Accesses) {
    if (Other.Root != Load.Root)
      continue;
    if (Other.Offset == Load.Offset && Other.Size == Load.Size &&
        getMovedNumber(Other)) {
      Numbers.push_back(getMovedNumber(Other));
      New.IsSigned |= !Other.Writes && readsAsSigned(Numbers.back());
      IsUseful |= &Other != &Load &&
                  (Offset || Dominators.dominates(
                                 cast<Instruction>(Other.Pointer->getUser()),
                                 cast<Instruction>(Load.Pointer->getUser())));
    } else if (Offset) {
      IsUseful |= getConstantWritten(Other, Offset->getSExtValue(), New.Size,
                                     /*IsSigned=*/false)
                      .has_value();
    }
  }
  if (!IsUseful)
    return;
  Cells.push_back(New);
  append_range(Moved, Numbers);
}

SmallVector<const Value *, 2> prove::getObjects(const Value *Root) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Root, Objects);
  erase_if(Objects, IsaPred<ConstantData>);
  return Objects;
}

static bool isCallOf(const Value *V, Helper Wanted) {
  return isa<CallBase>(V) && getHelperNumber(*cast<CallBase>(V)) == Wanted;
}

/// Whether \p Object cannot be a value of \p Map.
static bool isOutside(const Value *Object, const Value *Map) {
  if (!isCallOf(Object, MapLookup))
    return isa<AllocaInst, GlobalVariable>(Object) ||
           isCallOf(Object, RingbufReserve);
  const Value *Own = cast<CallBase>(Object)->getArgOperand(0);
  return Own != Map && isa<GlobalVariable>(Own) && isa<GlobalVariable>(Map);
}

static bool areApart(const Value *A, const Value *B) {
  // No other helper returns a pointer to a variable.
  if (isa<AllocaInst, GlobalVariable>(A) || isCallOf(A, RingbufReserve))
    return A != B && isa<AllocaInst, GlobalVariable, CallBase>(B) &&
           !isCallOf(B, DynptrData);
  return isCallOf(A, MapLookup) &&
         isOutside(B, cast<CallBase>(A)->getArgOperand(0));
}

static bool mayOverlap(const Access &A, const Access &B) {
  if (A.IsInPacket || B.IsInPacket)
    return A.IsInPacket == B.IsInPacket;
  for (const Value *First : getObjects(A.Root))
    for (const Value *Second : getObjects(B.Root))
      if (!areApart(First, Second) && !areApart(Second, First))
        return true;
  return false;
}

void Interpreter::write(const Access &A) {
  Linear Offset = getExact(Now, A.Offset, true);
  Linear End = Offset + getExact(Now, A.Size, false);
  Fresh.clear();
  for (auto [Index, C, Held] : enumerate(Cells, Memory)) {
    bool IsKept;
    if (C.getRoot() != A.Root) {
      IsKept = !Held || !mayOverlap(A, *C.Source);
    } else if (C.isZero()) {
      IsKept = !Held || keepsZero(A, *Held);
    } else if (C.isOfArray()) {
      IsKept = C.Is != Cell::Filled || writeElements(A, Index);
    } else {
      const auto *Fixed = dyn_cast<ConstantInt>(C.Source->Offset);
      if (std::optional<Integer> Written =
              Fixed ? getConstantWritten(A, Fixed->getSExtValue(), C.Size,
                                         C.IsSigned)
                    : std::nullopt) {
        Held = *Written;
        continue;
      }
      if (!Held)
        continue;
      Linear Place = getExact(Now, C.Source->Offset, true);
      Linear After = Offset - Place - C.Size, Before = Place - End;
      IsKept = Facts.isNonNegative(Now, After) ||
               Facts.isNonNegative(Now, Before) || isSure(After) ||
               isSure(Before);
      if (IsThorough && Fixed)
        suggest(Offset.Constant > Place.Constant ? After : Before);
    }
    if (!IsKept)
      Held = C.getBlank();
  }
}

void Interpreter::readTable(Constant &Table, LoadInst &Load,
                            const Linear &Offset, const Linear &Found) {
  const DataLayout &Layout = Load.getDataLayout();
  Interval Offsets = getInterval(Now, Offset);
  int64_t Last = Layout.getTypeAllocSize(Table.getType()) -
                 Layout.getTypeStoreSize(Load.getType());
  Integer Stride = Facts.getStride(Offset),
          First = std::max<int64_t>(Offsets.Min, 0);
  First += floorMod(Facts.getResidue(Offset) - First, Stride);
  Last = std::min(Last, Offsets.Max);
  if (First > Last || Last > LargestTable || Stride > LargestTable)
    return;
  // Where each run of equal entries starts.
  SmallVector<std::pair<int64_t, Integer>> Runs;
  for (auto At = int64_t(First); At <= Last; At += int64_t(Stride)) {
    auto *Entry = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        &Table, Load.getType(), APInt(64, At), Layout));
    if (!Entry)
      return;
    Integer Value = Integer::fromUnsigned(Entry->getZExtValue());
    if (Runs.empty() || Runs.back().second != Value)
      Runs.push_back({At, Value});
  }
  Facts.add(Now, Found - *min_element(make_second_range(Runs)));
  Facts.add(Now, -Found + *max_element(make_second_range(Runs)));
  // A scan of a string cannot stop short of its first zero.
  if (const auto *End =
          find_if(Runs, [](auto &Run) { return Run.second == 0; });
      End != Runs.end() && End != Runs.begin() && Offsets.Min >= 0 &&
      Load.getType()->isIntegerTy(8))
    Facts.add(Now, Offset + (Found - 1) * End->first);

  constexpr size_t MostRuns = 24;
  if (!IsThorough || Runs.size() < 2 || Runs.size() > MostRuns)
    return;
  std::vector<std::vector<Linear>> Cases;
  for (auto [Index, Run] : enumerate(Runs)) {
    Cases.push_back({Found - Run.second, -Found + Run.second});
    if (Index)
      Cases.back().push_back(Offset - Run.first);
    if (Index + 1 < Runs.size())
      Cases.back().push_back(-Offset + Runs[Index + 1].first - 1);
  }
  Now = Facts.branch(Now, Cases);
}

Linear Interpreter::readUnknown(const Access &A, LoadInst &Load) {
  Linear Offset = getExact(Now, A.Offset, true);
  Constant *Table = getContents(A.Root);
  bool IsByte = Load.getType()->isIntegerTy(8),
       IsSigned = !IsByte && !Table && readsAsSigned(&Load);
  Linear Found = makeOpaque(Load, IsSigned);
  readElement(A, Found, IsSigned);
  equateRepeat({&Load, &A, Offset, Found, IsSigned});
  if (IsByte)
    readByte({&A, Offset, Found});
  if (Table)
    readTable(*Table, Load, Offset, Found);
  return Found;
}

static bool reaches(Instruction &I, Claims::Reach Far, const Access &A) {
  switch (Far) {
  case Claims::Packet:
    return A.IsInPacket;
  case Claims::Map:
    return !A.IsInPacket && !all_of(getObjects(A.Root), [&](const Value *V) {
      return isOutside(V, I.getOperand(0));
    });
  case Claims::NoVariable:
    return !all_of(getObjects(A.Root), IsaPred<AllocaInst, GlobalVariable>);
  case Claims::Anything:
    return true;
  }
  llvm_unreachable("a reach of no kind");
}

void Interpreter::forgetUnclaimed(Instruction &I) {
  auto Other = Wanted.WritesElsewhere.find(&I);
  bool Writes = Other != Wanted.WritesElsewhere.end();
  if (!Writes && !I.isLifetimeStartOrEnd())
    return;
  Fresh.clear();
  for (auto [C, Held] : zip_equal(Cells, Memory))
    if (Writes ? reaches(I, Other->second, *C.Source)
               : C.getRoot() == I.getOperand(0))
      Held = C.getBlank();
}

/// Whether \p I may change any part of the object of \p A.
bool Interpreter::mayChange(Instruction &I, const Access &A) const {
  auto Other = Wanted.WritesElsewhere.find(&I);
  return (Other != Wanted.WritesElsewhere.end() &&
          reaches(I, Other->second, A)) ||
         (I.isLifetimeStartOrEnd() && A.Root == I.getOperand(0)) ||
         any_of(AccessesOf.lookup(&I), [&](unsigned Index) {
           const Access &Own = Wanted.Accesses[Index];
           return Own.Writes && (Own.Root == A.Root || mayOverlap(Own, A));
         });
}

void Interpreter::touchMemory(Instruction &I) {
  forgetLoads(I);
  // In another round of a loop, a root may be another object.
  for (auto [C, Held] : zip_equal(Cells, Memory))
    if (C.getRoot() == &I && !(isa<PHINode>(I) && C.Is == Cell::FoundZero))
      Held = C.getBlank();
  forgetUnclaimed(I);
  for (unsigned Index : AccessesOf.lookup(&I)) {
    const Access &A = Wanted.Accesses[Index];
    auto &[At, Conditions] = Goals[Index];
    Conditions = getConditions(A, Now);
    for (const Linear &Condition : Conditions)
      suggest(Condition);
    At = Now;
    Now = Facts.extend(Now);
    // No program gets further into a packet, with a check or without.
    if (IsThorough && A.IsInPacket)
      if (Linear Left = Linear(2 * MaxPacketOffset) - Conditions[0];
          !Facts.isNonNegative(Now, Left))
        Facts.add(Now, Left);
    std::optional<unsigned> Place = findCell(A);
    if (A.Writes) {
      write(A);
      terminate(A);
    } else if (Place && Memory[*Place]) {
      Forms[&I] = *Memory[*Place];
      if (I.getType()->isIntegerTy(8) && !Cells[*Place].IsSigned)
        readByte({&A, Conditions[0], *Memory[*Place]});
      continue;
    } else if (Relevant.contains(&I) && getMovedNumber(A)) {
      Linear Found = readUnknown(A, cast<LoadInst>(I));
      Forms[&I] = Found;
      Origins[&I] = Now;
    }
    if (Place)
      Memory[*Place] = getExact(Now, getMovedNumber(A), Cells[*Place].IsSigned);
    relateFields(A);
  }
}
