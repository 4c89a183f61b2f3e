//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A string is a run of bytes before a known zero. A byte at or before that zero
// is at most 255 times its distance from it, so a test that the byte is not
// zero shows that there is one more.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "Prove/Interpreter.h"
#include "Support/NumberSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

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

static bool isTestedForZero(const Value *Byte) {
  return any_of(Byte->users(), [](const User *U) {
    return isa<CastInst>(U)
               ? isTestedForZero(U)
               : isa<SwitchInst>(U) || match(U, m_ICmp(m_Value(), m_Zero()));
  });
}

/// The objects whose bytes decide a branch.
DenseSet<const Value *> Interpreter::findScanned(bool IsForZero) const {
  DenseSet<const Value *> Scanned;
  for (const Access &A : Wanted.Accesses)
    if (auto *Load = dyn_cast<LoadInst>(A.Pointer->getUser());
        Load && Load->getType()->isIntegerTy(8) && Relevant.contains(Load) &&
        !isa<Constant>(A.Offset) && (!IsForZero || isTestedForZero(Load))) {
      Scanned.insert(A.Root);
      Scanned.insert_range(getObjects(A.Root));
    }
  return Scanned;
}

/// Of a run of zeros, those matter that end it, or come right before a field
/// that is written. Of a constant that is copied, the last one does.
void Interpreter::addWrittenZeros() {
  constexpr size_t MostZeros = 12;
  DenseSet<const Value *> Scanned = findScanned(/*IsForZero=*/false);
  size_t Most = Cells.size() + MostZeros;
  for (const Access &A : Wanted.Accesses) {
    if (!Scanned.contains(A.Root))
      continue;
    NumberSetVector<int64_t> Places;
    const auto *Start = dyn_cast<ConstantInt>(A.Offset),
               *Size = dyn_cast<ConstantInt>(A.Size);
    if (writesString(A) || (writesZeros(A) && Size) ||
        (Start && Size &&
         getConstantWritten(A, Start->getZExtValue() + Size->getZExtValue() - 1,
                            1, /*IsSigned=*/false) == Integer(0)))
      Places.insert(Size ? Size->getSExtValue() - 1 : 0);
    if (Start && Size && writesZeros(A))
      for (const Access &Other : Wanted.Accesses)
        if (const auto *Field = dyn_cast<ConstantInt>(Other.Offset);
            Field && Other.Writes && Other.Root == A.Root)
          if (int64_t Gap = Field->getSExtValue() - Start->getSExtValue();
              Gap > 1 && Gap < Size->getSExtValue())
            Places.insert(Gap - 1);
    for (int64_t Place : Places)
      if (Place >= 0 && Cells.size() < Most) {
        Cells.push_back({Cell::WrittenZero, &A});
        Cells.back().Offset = Place;
      }
  }
}

void Interpreter::addFoundZeros() {
  DenseSet<const Value *> Scanned = findScanned(/*IsForZero=*/true);
  for (const Access &A : Wanted.Accesses)
    if (Scanned.erase(A.Root) && !getContents(A.Root))
      Cells.push_back({Cell::FoundZero, &A});
}

/// Whether the byte at \p Zero is still zero after \p A.
bool Interpreter::keepsZero(const Access &A, const Linear &Zero) {
  if (writesZeros(A))
    return true;
  Linear Offset = getExact(Now, A.Offset, true);
  Linear Before = Zero - Offset - getExact(Now, A.Size, false);
  suggest(Before);
  if (Facts.isNonNegative(Now, Offset - Zero - 1) || isSure(Before))
    return true;
  // A string that is copied down in place brings a zero if it gets that far.
  Value *Stored = getMovedNumber(A);
  return Stored && Stored->getType()->isIntegerTy(8) &&
         Relevant.contains(Stored) &&
         isSure((Zero - Offset) * UINT8_MAX - getExact(Now, Stored, false));
}

void Interpreter::terminate(const Access &A) {
  for (auto [C, Held] : zip_equal(Cells, Memory)) {
    if (C.Is == Cell::FoundZero && C.getRoot() == A.Root && writesZeros(A) &&
        isa<StoreInst>(A.Pointer->getUser()))
      if (Linear Offset = getExact(Now, A.Offset, true);
          !Facts.isNonNegative(Now, *Held - Offset))
        Held = Offset;
    if (C.Is != Cell::WrittenZero || C.Source != &A)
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

/// How far from its end \p Object has its last zero, if it is a constant.
static std::optional<int64_t> findLastZero(const Value *Object,
                                           const DataLayout &Layout,
                                           int64_t Skipped = 0) {
  constexpr int64_t Furthest = 256;
  Constant *Table = getContents(Object);
  int64_t Size = Table ? Layout.getTypeAllocSize(Table->getType()) : 0;
  for (int64_t Back = Skipped + 1; Back <= std::min(Size, Furthest); ++Back)
    if (Constant *Byte = ConstantFoldLoadFromConst(
            Table, Type::getInt8Ty(Table->getContext()), APInt(64, Size - Back),
            Layout);
        Byte && Byte->isNullValue())
      return Back;
  return std::nullopt;
}

/// The offsets of zeros in the object of \p A.
SmallVector<Linear, 2> Interpreter::getZeros(const Access &A) {
  SmallVector<Linear, 2> Zeros;
  for (auto [C, Zero] : zip_equal(Cells, Memory))
    if (Zero && C.isZero() && C.getRoot() == A.Root)
      Zeros.push_back(*Zero);
  auto Lasts = map_to_vector(getObjects(A.Root), [&](const Value *Object) {
    return findLastZero(Object, F.getDataLayout());
  });
  if (A.IsInPacket || Lasts.empty() || !Lasts[0] || !all_equal(Lasts) ||
      !(isa<Constant>(A.Extent) || Forms.contains(A.Extent)))
    return Zeros;
  Zeros.push_back(getForm(A.Extent) - *Lasts[0]);
  // An empty string ends a list of strings.
  if (IsThorough &&
      findLastZero(A.Root, F.getDataLayout(), *Lasts[0]) == *Lasts[0] + 1)
    Zeros.push_back(Zeros.back() - 1);
  return Zeros;
}

void Interpreter::readByte(const Reading &Read) {
  constexpr size_t MostFresh = 2;
  if (Fresh.size() == MostFresh)
    Fresh.erase(Fresh.begin());
  Fresh.push_back(Read);
  if (Read.Byte.Terms.size() == 1)
    Readings[Read.Byte.Terms[0].first] = {Read};
  for (const Linear &Zero : getZeros(*Read.Source)) {
    Linear Distance = Zero - Read.Offset;
    suggest(Distance);
    suggest(Distance - 1);
    // There is no zero at -1.
    if (!Facts.isNonNegative(Now, Zero) &&
        !Facts.isNonNegative(Now, Read.Offset))
      continue;
    Linear Limit = Distance * UINT8_MAX - Read.Byte;
    if (isSure(Distance))
      Facts.add(Now, Limit);
    // The optimizer may have moved the load above the test of the byte before.
    else if (IsThorough && Facts.isNonNegative(Now, Distance + 1) &&
             !Facts.isNonNegative(Now, -Distance - 1))
      Now = Facts.branch(Now, {{Limit}, {-Distance - 1}});
  }
}

/// The furthest zero serves the most strings.
void Interpreter::noteFoundZeros(Edge &E) {
  for (auto [C, Held] : zip_equal(Cells, E.Memory))
    for (const Reading &Read : Fresh)
      if (C.Is == Cell::FoundZero && C.getRoot() == Read.Source->Root &&
          Facts.isNonNegative(E.At, -Read.Byte) &&
          !Facts.isNonNegative(E.At, *Held - Read.Offset))
        Held = Read.Offset;
}

/// A choice among objects takes over a zero of the one that it chooses.
void Interpreter::passZeros(Edge &E, BasicBlock &To) {
  const Contents Before = E.Memory;
  const DataLayout &Layout = F.getDataLayout();
  for (auto [C, Held] : zip_equal(Cells, E.Memory)) {
    const auto *Choice = dyn_cast<PHINode>(C.getRoot());
    if (C.Is != Cell::FoundZero || !Choice || Choice->getParent() != &To)
      continue;
    const Value *Chosen = Choice->getIncomingValueForBlock(Block);
    Held = C.getBlank();
    if (std::optional<int64_t> Back = findLastZero(Chosen, Layout))
      Held = int64_t(Layout.getTypeAllocSize(getContents(Chosen)->getType())) -
             *Back;
    for (auto [Other, Zero] : zip_equal(Cells, Before))
      if (Zero && Other.isZero() && Other.getRoot() == Chosen &&
          Facts.isNonNegative(E.At, *Zero - *Held))
        Held = Zero;
  }
}

/// A join may carry a byte that was read before it. Its place then has to be
/// spelt in the join's own slots, alike for each way.
void Interpreter::addByteShapes(Join &J) {
  auto Find = [&](const Linear &Byte) -> ArrayRef<Reading> {
    auto Found = Byte.Terms.size() == 1 ? Readings.find(Byte.Terms[0].first)
                                        : Readings.end();
    return Found == Readings.end() ? ArrayRef<Reading>() : Found->second;
  };
  for (Atom Slot : make_first_range(J.Entries[0].Brings)) {
    Linear Byte = Linear::of(Slot);
    const Way *First = find_if(ArrayRef(J.Entries), [&](const Way &W) {
      return !Find(W.substitute(Byte)).empty();
    });
    if (First == ArrayRef(J.Entries).end())
      continue;
    SmallVector<Reading, 1> Places;
    for (const Reading &Read : Find(First->substitute(Byte))) {
      Places.push_back({Read.Source, Read.Offset, Byte});
      for (const auto &[Other, Brought] : First->Brings)
        if (Other != Slot)
          Places.push_back(
              {Read.Source, Read.Offset + Linear::of(Other) - Brought, Byte});
    }
    auto Differs = [&](const Reading &Place, const Way &W) {
      ArrayRef<Reading> Own = Find(W.substitute(Byte));
      return !Own.empty() && none_of(Own, [&](const Reading &Read) {
        return Read.Offset == W.substitute(Place.Offset);
      });
    };
    auto CountMisses = [&](const Reading &Place) {
      return count_if(concat<Way>(J.Entries, J.Returns),
                      [&](const Way &W) { return Differs(Place, W); });
    };
    constexpr size_t MostPlaces = 3;
    auto Misses = map_to_vector(Places, CountMisses);
    auto Fewest = *min_element(Misses);
    for (auto [Place, Count] : zip_equal(std::exchange(Places, {}), Misses))
      if (Count == Fewest && Places.size() < MostPlaces)
        Places.push_back(Place);
    for (const Reading &Place : Places)
      for (const Linear &Zero : getZeros(*Place.Source)) {
        Linear Form = Byte + (Place.Offset - Zero) * UINT8_MAX;
        addShape(J, Form, -Form.Constant);
        addShape(J, Place.Offset - Zero, Zero.Constant - Place.Offset.Constant);
      }
    // Until a loop moves on, it has the byte that it started with.
    if (IsThorough && J.Entries.size() == 1)
      for (const Reading &Place : Places)
        for (int64_t Sign : {1, -1}) {
          Linear Form = Byte * Sign - Place.Offset * UINT8_MAX;
          Form = Form - First->substitute(Form);
          addShape(J, Form, -Form.Constant);
        }
    Readings[Slot] = std::move(Places);
  }
}
