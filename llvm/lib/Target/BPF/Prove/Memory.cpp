//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What memory holds: numbers at fixed places, the ends of strings, and tables.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "Prove/Interpreter.h"
#include "Support/NumberSet.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

/// The number that a plain load or store moves.
static Value *getMovedNumber(const Access &A) {
  auto *I = cast<Instruction>(A.Pointer->getUser());
  if (!isa<LoadInst, StoreInst>(I) || I->isVolatile() || I->isAtomic())
    return nullptr;
  Value *Moved = isa<LoadInst>(I) ? I : I->getOperand(0);
  return isFollowed(Moved) && Moved->getType()->isIntegerTy(
                                  cast<ConstantInt>(A.Size)->getZExtValue() * 8)
             ? Moved
             : nullptr;
}

std::optional<unsigned> Interpreter::findCell(const Access &A) const {
  const auto *Offset = dyn_cast<ConstantInt>(A.Offset);
  if (Offset && getMovedNumber(A))
    for (auto [Index, C] : enumerate(Cells))
      if (C.Root == A.Root && !C.Terminates &&
          C.Offset == Offset->getSExtValue() &&
          cast<ConstantInt>(A.Size)->equalsInt(C.Size))
        return Index;
  return std::nullopt;
}

/// \p Moved gets the numbers that go in and out of the new cell.
void Interpreter::addCell(const Access &Load, SmallVectorImpl<Value *> &Moved) {
  const auto *Offset = dyn_cast<ConstantInt>(Load.Offset);
  if (!Offset || !getMovedNumber(Load) || findCell(Load))
    return;
  Cells.push_back({Load.Root, Offset->getSExtValue(),
                   cast<ConstantInt>(Load.Size)->getSExtValue(),
                   Load.IsInPacket});
  unsigned Users = 0;
  for (const Access &Other : Wanted.Accesses)
    if (findCell(Other) == Cells.size() - 1) {
      Moved.push_back(getMovedNumber(Other));
      Cells.back().IsSigned |= !Other.Writes && readsAsSigned(Moved.back());
      ++Users;
    }
  if (Users < 2)
    Cells.pop_back();
}

static bool writesZeros(const Access &A) {
  const User *I = A.Pointer->getUser();
  return A.Writes && (isa<StoreInst>(I) || isa<MemSetInst>(I)) &&
         match(I->getOperand(isa<MemSetInst>(I)), m_Zero());
}

/// These helpers leave a zero in the buffer even if they fail.
static bool writesString(const Access &A) {
  const auto *Call = dyn_cast<CallBase>(A.Pointer->getUser());
  std::optional<unsigned> Id = Call ? getHelperNumber(*Call) : std::nullopt;
  return A.Writes && Id &&
         is_contained({ProbeReadStr, ProbeReadUserStr, ProbeReadKernelStr,
                       GetCurrentComm},
                      *Id);
}

/// Of a run of zeros, those matter that end it, or come right before a field
/// that is written.
void Interpreter::addTerminators() {
  constexpr size_t MostTerminators = 12;
  DenseSet<const Value *> Scanned;
  for (const Access &A : Wanted.Accesses)
    if (auto *Load = dyn_cast<LoadInst>(A.Pointer->getUser());
        Load && Load->getType()->isIntegerTy(8) && Relevant.contains(Load) &&
        !isa<Constant>(A.Offset) && !A.IsInPacket)
      Scanned.insert(A.Root);
  size_t Most = Cells.size() + MostTerminators;
  for (const Access &A : Wanted.Accesses) {
    NumberSetVector<int64_t> Places;
    const auto *Size = dyn_cast<ConstantInt>(A.Size);
    if (writesString(A) || (writesZeros(A) && Size))
      Places.insert(Size ? Size->getSExtValue() - 1 : 0);
    if (const auto *Start = dyn_cast<ConstantInt>(A.Offset);
        Start && Size && writesZeros(A))
      for (const Access &Other : Wanted.Accesses)
        if (const auto *Field = dyn_cast<ConstantInt>(Other.Offset);
            Field && Other.Writes && Other.Root == A.Root)
          if (int64_t Gap = Field->getSExtValue() - Start->getSExtValue();
              Gap > 1 && Gap < Size->getSExtValue())
            Places.insert(Gap - 1);
    for (int64_t Place : Places)
      if (Scanned.contains(A.Root) && Cells.size() < Most)
        Cells.push_back(
            {A.Root, Place, /*Size=*/8, false, /*IsSigned=*/true, &A});
  }
}

static bool mayOverlap(const Access &A, const Cell &C) {
  if (A.IsInPacket || C.IsInPacket)
    return A.IsInPacket == C.IsInPacket;
  auto IsVariable = [](const Value *Root) {
    return isa<AllocaInst, GlobalVariable>(Root);
  };
  // A helper returns no pointer to a variable.
  return !(IsVariable(A.Root) &&
           (IsVariable(C.Root) || isa<CallBase>(C.Root))) &&
         !(IsVariable(C.Root) && isa<CallBase>(A.Root));
}

void Interpreter::write(const Access &A) {
  Linear Offset = getExact(Now, A.Offset, true);
  Linear End = Offset + getExact(Now, A.Size, false);
  for (auto [C, Held] : zip_equal(Cells, Memory)) {
    if (!Held || (C.Terminates && writesZeros(A)))
      continue;
    Linear Place = C.Terminates ? *Held : C.Offset;
    Linear Before = Place - End,
           After = Offset - Place - (C.Terminates ? 1 : C.Size);
    if (C.Root == A.Root && C.Terminates)
      suggest(Before);
    if (C.Root == A.Root ? !Facts.isNonNegative(Now, After) &&
                               !Facts.isNonNegative(Now, Before)
                         : mayOverlap(A, C))
      Held.reset();
  }
}

void Interpreter::terminate(const Access &A) {
  for (auto [C, Held] : zip_equal(Cells, Memory)) {
    if (C.Terminates != &A)
      continue;
    Linear Offset = getExact(Now, A.Offset, true),
           Size = getExact(Now, A.Size, false);
    if (!writesString(A)) {
      Held = Offset + C.Offset;
    } else if (Facts.isNonNegative(Now, Size - 1)) {
      Held =
          defineAtom(A.Pointer->getUser(), Terminator, {INT64_MIN, INT64_MAX});
      Facts.add(Now, *Held - Offset);
      Facts.add(Now, Offset + Size - 1 - *Held);
    }
  }
}

/// The numbers that a load at \p Offset may find in a constant, by their place.
static std::map<int64_t, uint64_t> readTable(Value *Root, const Linear &Offset,
                                             Integer Stride, LoadInst &Load) {
  constexpr int64_t LargestTable = 1 << 14;
  std::map<int64_t, uint64_t> Entries;
  auto *Table = dyn_cast<GlobalVariable>(Root);
  if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer() ||
      Offset.isConstant())
    return Entries;
  const DataLayout &Layout = Load.getDataLayout();
  int64_t Last = Layout.getTypeAllocSize(Table->getValueType()) -
                 Layout.getTypeStoreSize(Load.getType());

  if (Last > LargestTable || Stride > LargestTable)
    return Entries;
  for (auto At = int64_t(Offset.Constant -
                         floorDiv(Offset.Constant, Stride) * Stride);
       At <= Last; At += int64_t(Stride)) {
    auto *Entry = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        Table->getInitializer(), Load.getType(), APInt(64, At), Layout));
    Entries[At] = Entry ? Entry->getZExtValue()
                        : maxUIntN(Load.getType()->getIntegerBitWidth());
  }
  return Entries;
}

Linear Interpreter::readUnknown(const Access &A, LoadInst &Load) {
  Linear Offset = getExact(Now, A.Offset, true);
  std::map<int64_t, uint64_t> Table =
      readTable(A.Root, Offset, Facts.getStride(Offset), Load);
  bool IsByte = Load.getType()->isIntegerTy(8);
  Linear Found =
      makeOpaque(Load, !IsByte && Table.empty() && readsAsSigned(&Load));
  SmallVector<Linear, 2> Zeros;
  if (!Table.empty()) {
    Facts.add(Now, Found - Integer::fromUnsigned(
                               *min_element(make_second_range(Table))));
    Facts.add(Now, -Found + Integer::fromUnsigned(
                                *max_element(make_second_range(Table))));
    auto Zero = find_if(reverse(Table),
                        [](const auto &Entry) { return !Entry.second; });
    if (Zero != Table.rend())
      Zeros.push_back(Zero->first);
  }
  for (auto [C, Held] : zip_equal(Cells, Memory))
    if (Held && C.Terminates && C.Root == A.Root)
      Zeros.push_back(*Held);
  // A byte that is not zero is not the terminator.
  if (IsByte)
    for (const Linear &Zero : Zeros) {
      suggest(Zero - Offset);
      suggest(Zero - Offset - 1);
      if (Facts.isNonNegative(Now, Zero - Offset))
        Facts.add(Now, (Zero - Offset) * UINT8_MAX - Found);
    }
  return Found;
}

void Interpreter::touchMemory(Instruction &I) {
  if (auto Other = Wanted.WritesElsewhere.find(&I);
      Other != Wanted.WritesElsewhere.end())
    for (auto [C, Held] : zip_equal(Cells, Memory))
      if (Other->second == Claims::Anything ||
          !isa<AllocaInst, GlobalVariable>(C.Root))
        Held.reset();
  for (unsigned Index : AccessesOf.lookup(&I)) {
    const Access &A = Wanted.Accesses[Index];
    auto &[At, Conditions] = Goals[Index];
    Conditions = getConditions(A, Now);
    for (const Linear &Condition : Conditions)
      suggest(Condition);
    At = Now;
    Now = Facts.extend(Now);
    std::optional<unsigned> Place = findCell(A);
    if (A.Writes) {
      write(A);
      terminate(A);
    } else if (Place && Memory[*Place]) {
      Forms[&I] = *Memory[*Place];
      continue;
    } else if (Relevant.contains(&I) && getMovedNumber(A)) {
      Linear Found = readUnknown(A, cast<LoadInst>(I));
      Forms[&I] = Found;
      Origins[&I] = Now;
    }
    if (Place)
      Memory[*Place] = getExact(Now, getMovedNumber(A), Cells[*Place].IsSigned);
  }
}
