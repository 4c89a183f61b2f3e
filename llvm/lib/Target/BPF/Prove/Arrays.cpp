//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an array holds: the elements that have been written, from its start on,
// lie between two numbers. Those are related to others like any variable.
//
// Where an array starts and ends is a guess from the function's accesses. A bad
// one only proves less.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

/// Takes \p Offset for a constant plus multiples of a stride, which is 0 if it
/// does not vary.
static void decompose(Value *Offset, int64_t &Base, int64_t &Stride) {
  const APInt *C;
  Value *X, *Y;
  if (match(Offset, m_APInt(C)) && C->isSignedIntN(24)) {
    Base += C->getSExtValue();
  } else if (match(Offset, m_Add(m_Value(X), m_Value(Y)))) {
    decompose(X, Base, Stride);
    decompose(Y, Base, Stride);
  } else if (match(Offset, m_Mul(m_Value(X), m_APInt(C))) && C->isIntN(12) &&
             !C->isZero()) {
    Stride = std::gcd(Stride, C->getSExtValue());
  } else {
    Stride = 1;
  }
}

static void addSources(Value *V, SmallPtrSetImpl<Value *> &Seen) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !isFollowed(I) || !Seen.insert(I).second || isa<LoadInst>(I) ||
      match(I, m_And(m_Value(), m_ConstantInt())) ||
      match(I, m_URem(m_Value(), m_ConstantInt())))
    return;
  for (Value *Operand : drop_begin(I->operand_values(), isa<SelectInst>(I)))
    addSources(Operand, Seen);
}

SmallPtrSet<Value *, 32> prove::findSources(const Claims &Wanted) {
  SmallPtrSet<Value *, 32> Sources;
  for (const Access &A : Wanted.Accesses) {
    addSources(A.Offset, Sources);
    addSources(A.Size, Sources);
  }
  // The limit of a loop is compared with one of those.
  for (Value *Source : to_vector(Sources))
    for (User *U : Source->users())
      if (isa<ICmpInst>(U))
        for (Value *Operand : U->operand_values())
          addSources(Operand, Sources);
  return Sources;
}

/// \p Moved gets the numbers that are stored in the new arrays.
void Interpreter::addArrays(SmallVectorImpl<Value *> &Moved) {
  SmallPtrSet<Value *, 32> Sources = findSources(Wanted);
  constexpr size_t MostArrays = 4;
  size_t First = Cells.size();
  // A store tells best where an array starts, but each may have a fixed place.
  auto Seeds = to_vector(make_pointer_range(Wanted.Accesses));
  sort(Seeds, [](const Access *A, const Access *B) {
    return std::pair(!A->Writes, A) < std::pair(!B->Writes, B);
  });
  for (const Access &A : make_pointee_range(Seeds)) {
    Cell New = {Cell::Filled, &A};
    decompose(A.Offset, New.Offset, New.Stride);
    if (!getMovedNumber(A) || A.IsInPacket || !isa<ConstantInt>(A.Extent) ||
        Cells.size() - First == 3 * MostArrays)
      continue;
    int64_t Size = cast<ConstantInt>(A.Size)->getSExtValue();
    if (New.Stride < Size)
      continue;
    New.End = cast<ConstantInt>(A.Extent)->getSExtValue();
    // An index that is off by one or two is still of the same array.
    int64_t Near = 2 * New.Stride;
    for (const Access &Other : Wanted.Accesses) {
      int64_t Base = 0, Stride = 0;
      decompose(Other.Offset, Base, Stride);
      if (Other.Root == A.Root && Base > New.Offset + Near &&
          (Stride || (Other.Writes && Other.Size != A.Size)))
        New.End = std::min(New.End, Base);
    }
    auto IsElement = [&](const Access &Other) {
      int64_t Base = 0, Stride = 0;
      decompose(Other.Offset, Base, Stride);
      return Other.Root == A.Root && Other.Size == A.Size &&
             getMovedNumber(Other) && Base >= New.Offset - Near &&
             Base < New.End && (Base - New.Offset) % New.Stride == 0;
    };
    auto Elements = make_filter_range(Wanted.Accesses, IsElement);
    auto Load = find_if(Elements, [&](const Access &Other) {
      return !Other.Writes && Sources.contains(getMovedNumber(Other));
    });
    if (Load == Elements.end() ||
        any_of(drop_begin(Cells, First),
               [&](const Cell &C) { return IsElement(*C.Source); }))
      continue;
    if (!A.Writes) {
      auto Store = find_if(Elements, std::mem_fn(&Access::Writes));
      if (Store == Elements.end() || !isa<ConstantInt>(Store->Offset))
        continue;
      New.Offset = cast<ConstantInt>(Store->Offset)->getSExtValue();
    }
    for (const Access &Other : Elements)
      Moved.push_back(getMovedNumber(Other));
    New.Size = Size;
    New.IsSigned = Size > 1 && readsAsSigned(getMovedNumber(*Load));
    for (Cell::Kind Part : {Cell::Filled, Cell::Least, Cell::Greatest}) {
      New.Is = Part;
      Cells.push_back(New);
    }
  }
  addSums(First);
}

/// For the first two arrays that are fields of the same elements.
void Interpreter::addSums(size_t FirstArray) {
  auto IsNext = [](const Cell &A, const Cell &B) {
    return A.Is == Cell::Filled && B.Is == Cell::Filled &&
           A.getRoot() == B.getRoot() && A.Stride == B.Stride &&
           B.Offset >= A.Offset + A.Size &&
           B.Offset + B.Size <= A.Offset + A.Stride;
  };
  std::vector<Cell> Arrays(Cells.begin() + FirstArray, Cells.end());
  for (Cell Sum : Arrays) {
    auto Second =
        find_if(Arrays, [&](const Cell &C) { return IsNext(Sum, C); });
    if (Second == Arrays.end())
      continue;
    Sum.Gap = Second->Offset - Sum.Offset;
    Sum.SecondSize = Second->Size;
    for (Cell::Kind Part : {Cell::Filled, Cell::Least, Cell::Greatest}) {
      Sum.Is = Part;
      Cells.push_back(Sum);
    }
    // One field has to be remembered until the other is accessed.
    for (const Access &A : Wanted.Accesses)
      if (A.Root == Sum.getRoot() && getMovedNumber(A) && !findCell(A))
        Cells.push_back({Cell::Number, &A,
                         cast<ConstantInt>(A.Size)->getSExtValue(),
                         readsAsSigned(getMovedNumber(A))});
    return;
  }
}

/// How far \p Offset is past the start of an element, if that is constant.
std::optional<Integer> Interpreter::getLane(const Cell &Array,
                                            const Linear &Offset) const {
  if (!Offset.isConstant() &&
      floorMod(Facts.getStride(Offset), Array.Stride) != 0)
    return std::nullopt;
  return floorMod(Facts.getResidue(Offset) - Array.Offset, Array.Stride);
}

/// A join needs an owner, and one store may make several.
const Value *Interpreter::getStandIn(const Instruction &I, unsigned Index) {
  std::unique_ptr<Argument> &Owner = StandIns[{&I, Index}];
  if (!Owner)
    Owner = std::make_unique<Argument>(Type::getInt64Ty(I.getContext()));
  return Owner.get();
}

/// \p Index is that of the array's first cell.
void Interpreter::storeElement(Instruction &I, unsigned Index,
                               const Linear &Offset, const Linear &Stored) {
  suggest(*Memory[Index] - Offset);
  std::pair<Linear, int64_t> Offers[] = {
      {Facts.isNonNegative(Now, *Memory[Index] - Offset)
           ? Offset + Cells[Index].Stride
           : *Memory[Index],
       1},
      {Stored, -1},
      {Stored, 1}};
  for (auto [Part, Offer] : enumerate(Offers)) {
    const auto &[New, Sign] = Offer;
    Linear &Held = *Memory[Index + Part];
    Linear Gain = (New - Held) * Sign;
    if (Facts.isNonNegative(Now, Gain)) {
      Held = New;
      continue;
    }
    if (Facts.isNonNegative(Now, -Gain))
      continue;
    const Value *Owner = getStandIn(I, Index + Part);
    Linear Chosen = defineCell(&I, Index + Part, Owner);
    Point *Grows = Facts.extend(Now), *Stays = Facts.extend(Now);
    Facts.add(Grows, Gain - 1);
    Facts.add(Stays, -Gain);
    Atom Slot = Chosen.Terms[0].first;
    merge(Owner, {{Grows, {{Slot, New}}}, {Stays, {{Slot, Held}}}},
          /*IsLoop=*/false);
    Held = Chosen;
  }
}

/// Returns false if nothing is known of the array afterwards.
bool Interpreter::writeElements(const Access &A, unsigned Index) {
  const Cell &Array = Cells[Index];
  auto &I = *cast<Instruction>(A.Pointer->getUser());
  Linear Offset = getExact(Now, A.Offset, true),
         Size = getExact(Now, A.Size, false);
  if (Facts.isNonNegative(Now, Offset - Array.End) ||
      Facts.isNonNegative(Now, Linear(Array.Offset) - Offset - Size))
    return true;
  std::optional<Integer> Lane = getLane(Array, Offset);
  // The element no longer counts, until both its fields are known.
  if (Array.Gap) {
    if (!Lane)
      return false;
    Linear Later = *Memory[Index] - Offset + *Lane;
    suggest(Later);
    Memory[Index] = Offset - *Lane;
    return Facts.isNonNegative(Now, Later);
  }
  if (Lane && Size.isConstant()) {
    if (*Lane >= Array.Size && *Lane + Size.Constant <= Array.Stride)
      return true;
    if (*Lane == 0 && Size.Constant == Array.Size && getMovedNumber(A)) {
      Linear Stored = getExact(Now, getMovedNumber(A), Array.IsSigned);
      storeElement(I, Index, Offset, Stored);
      return true;
    }
  }

  // An initializer replaces all that was known.
  std::optional<Integer> Least, Greatest;
  int64_t At = Array.Offset;
  for (; At + Array.Size <= Array.End && At < LargestTable;
       At += Array.Stride) {
    std::optional<Integer> Element =
        getConstantWritten(A, At, Array.Size, Array.IsSigned);
    if (!Element)
      break;
    Least = std::min(*Element, Least.value_or(*Element));
    Greatest = std::max(Greatest, Element);
  }
  if (!Least)
    return false;
  Memory[Index] = At;
  Memory[Index + 1] = *Least;
  Memory[Index + 2] = *Greatest;
  return true;
}

void Interpreter::readElement(const Access &A, const Linear &Found,
                              bool IsSigned) {
  for (auto [Index, Array] : enumerate(Cells)) {
    if (Array.Is != Cell::Filled || Array.Gap || Array.getRoot() != A.Root ||
        Array.Source->Size != A.Size)
      continue;
    Linear Offset = getExact(Now, A.Offset, true);
    if (getLane(Array, Offset) != Integer(0))
      continue;
    const Linear &Least = *Memory[Index + 1], &Greatest = *Memory[Index + 2];
    Linear Written = *Memory[Index] - Offset - 1;
    suggest(Written);
    suggest(Least);
    // Small numbers read the same with a sign and without.
    Linear Half = Integer::getPowerOfTwo(8 * Array.Size - 1);
    if (Facts.isNonNegative(Now, Offset - Array.Offset) &&
        Facts.isNonNegative(Now, Linear(Array.End - Array.Size) - Offset) &&
        isSure(Written) &&
        (IsSigned == Array.IsSigned ||
         (Facts.isNonNegative(Now, Least) &&
          Facts.isNonNegative(Now, Half - 1 - Greatest)))) {
      Facts.add(Now, Found - Least);
      Facts.add(Now, Greatest - Found);
      Bounded[Found.Terms[0].first] = {Least, Greatest};
    }
  }
}

std::optional<Linear>
Interpreter::findNumber(const Value *Root, const Linear &Offset, int64_t Size) {
  for (auto [C, Held] : zip_equal(Cells, Memory))
    if (Held && C.Is == Cell::Number && C.getRoot() == Root && C.Size == Size &&
        getExact(Now, C.Source->Offset, true) == Offset)
      return Held;
  return std::nullopt;
}

/// Only the greatest sum is used. It is taken without signs, so it holds
/// however the fields are read.
void Interpreter::relateFields(const Access &A) {
  for (auto [Index, Sum] : enumerate(Cells)) {
    if (Sum.Is != Cell::Filled || !Sum.Gap || Sum.getRoot() != A.Root)
      continue;
    Linear Element = getExact(Now, A.Offset, true);
    Element = Element - getLane(Sum, Element).value_or(0);
    std::optional<Linear> First = findNumber(A.Root, Element, Sum.Size),
                          Second = findNumber(A.Root, Element + Sum.Gap,
                                              Sum.SecondSize);
    if (!First || !Second || getLane(Sum, Element) != Integer(0))
      continue;
    if (A.Writes) {
      if (Facts.isNonNegative(Now, *First) && Facts.isNonNegative(Now, *Second))
        storeElement(*cast<Instruction>(A.Pointer->getUser()), Index, Element,
                     *First + *Second);
      continue;
    }
    const Linear &Greatest = *Memory[Index + 2];
    Linear Written = *Memory[Index] - Element - 1;
    suggest(Written);
    for (const Access &Other : Wanted.Accesses)
      if (isa<Constant>(Other.Extent) || Forms.contains(Other.Extent))
        suggest(getForm(Other.Extent) - Greatest);
    if (Facts.isNonNegative(Now, Element - Sum.Offset) &&
        Facts.isNonNegative(Now, Linear(Sum.End - Sum.Stride) - Element) &&
        isSure(Written))
      Facts.add(Now, Greatest - *First - *Second);
  }
}
