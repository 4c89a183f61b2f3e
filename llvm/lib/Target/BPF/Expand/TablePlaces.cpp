//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the places in constant tables to which an address may point.
//
//===----------------------------------------------------------------------===//

#include "Expand/TablePlaces.h"
#include "Expand/Queries.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/KnownBits.h"
#include <numeric>

using namespace llvm;
using namespace llvm::bpf;

/// No 32-bit index into one table reaches the next.
constexpr uint64_t TableDistance = uint64_t(1) << 48;
/// The most steps of an address that are followed to list its places.
constexpr unsigned MaxSteps = 1024;

std::optional<TablePlaces> TablePlaces::trace(Value *Address,
                                              const DataLayout &DL,
                                              const TableOrigins &Origins) {
  TablePlaces Result(DL, Origins);
  if (!Result.trace(Address, 0))
    return std::nullopt;
  return Result;
}

bool TablePlaces::trace(Value *Address, int64_t Offset) {
  if (isa<ConstantPointerNull, UndefValue>(Address))
    return true;
  auto AddStride = [&](uint64_t Step) {
    Stride = std::gcd(Stride, AbsoluteValue(int64_t(Step)));
  };
  if (auto [It, IsNew] = Seen.try_emplace(Address, Offset); !IsNew) {
    AddStride(uint64_t(Offset) - It->second);
    return true;
  }
  if (auto *Table = dyn_cast<GlobalVariable>(Address);
      Table && (Origins->NeverWritten.contains(Table) ||
                (Table->isConstant() && Table->hasDefinitiveInitializer() &&
                 DL->getTypeAllocSize(Table->getValueType()) < MaxTableSize))) {
    Tables[Table] = Offset;
    return true;
  }
  auto Trace = [&](Value *In) { return trace(In, Offset); };
  if (auto It = Origins->Loaded.find(Address); It != Origins->Loaded.end())
    return all_of(It->second, Trace);
  if (auto *Phi = dyn_cast<PHINode>(Address))
    return all_of(Phi->incoming_values(), Trace);
  if (auto *Select = dyn_cast<SelectInst>(Address))
    return Trace(Select->getTrueValue()) && Trace(Select->getFalseValue());

  auto *Step = dyn_cast<GEPOperator>(Address);
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  if (!Step) {
    OtherMemory.insert(Address);
    return Origins->AllowsOtherMemory;
  }
  if (!Step->collectOffset(*DL, 64, Indices, Fixed))
    return false;
  for (auto &[Index, Scale] : Indices) {
    unsigned Zeros = computeKnownBits(Index, *DL).countMinTrailingZeros();
    AddStride(Scale.getZExtValue() << std::min(Zeros, 16u));
  }
  Offset += Fixed.getZExtValue();
  return Trace(Step->getPointerOperand());
}

/// Null lies behind the last table, and other memory behind that.
uint64_t TablePlaces::getPosition(Constant *Address) const {
  Value *Base = stripOffsets(Address);
  uint64_t Number =
      Tables.find(dyn_cast<GlobalVariable>(Base)) - Tables.begin();
  return (Number + OtherMemory.contains(Base)) * TableDistance +
         Address->getPointerOffsetFrom(Base, *DL).value_or(0);
}

Value *TablePlaces::emitIsInOtherMemory(IRBuilderBase &B,
                                        Value *Position) const {
  return B.CreateICmpSGT(
      Position, B.getInt64(Tables.size() * TableDistance + TableDistance / 2));
}

/// Adds each position that \p Address can have at \p At, unless they are many.
bool TablePlaces::list(Value *Address, Instruction *At, LazyValueInfo &Ranges,
                       PositionSet &Found, unsigned &Budget) const {
  if (!Budget)
    return false;
  --Budget;
  if (OtherMemory.contains(stripOffsets(Address)))
    return true;
  if (auto *Fixed = dyn_cast<Constant>(Address)) {
    if (!isa<UndefValue>(Fixed))
      Found.insert(getPosition(Fixed));
    return true;
  }
  PositionSet Own;
  if (auto *Step = dyn_cast<GEPOperator>(Address)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(64, 0);
    Step->collectOffset(*DL, 64, Indices, Fixed);
    if (!list(Step->getPointerOperand(), At, Ranges, Own, Budget))
      return false;
    for (auto &[Index, Scale] : Indices) {
      KnownBits Known = computeKnownBits(Index, *DL).sextOrTrunc(64);
      ConstantRange Range =
          Ranges.getConstantRange(Index, At, /*UndefAllowed=*/false)
              .sextOrTrunc(64)
              .intersectWith(ConstantRange::fromKnownBits(Known, false));
      if (Range.isSizeLargerThan(MaxTableSize / (Own.size() + 1)))
        return false;
      SmallVector<uint64_t, 8> Bases = Own.takeVector();
      for (APInt I = Range.getLower(); I != Range.getUpper(); ++I)
        if (!I.intersects(Known.Zero) && Known.One.isSubsetOf(I))
          for (uint64_t Base : Bases)
            Own.insert(Base + (I * Scale).getZExtValue());
    }
    for (uint64_t Position : Own)
      Found.insert(Position + Fixed.getZExtValue());
    return true;
  }

  if (auto *Phi = dyn_cast<PHINode>(Address)) {
    for (Use &In : Phi->incoming_values())
      if (!list(In, Phi->getIncomingBlock(In)->getTerminator(), Ranges, Own,
                Budget))
        return false;
  } else if (auto *Select = dyn_cast<SelectInst>(Address)) {
    for (Value *In : drop_begin(Select->operands()))
      if (!list(In, At, Ranges, Own, Budget))
        return false;
  } else {
    for (Constant *In : Origins->Loaded.at(Address))
      Own.insert(getPosition(In));
  }
  Constant *Null = Constant::getNullValue(Address->getType());
  Constant *IsNull = Ranges.getPredicateAt(CmpInst::ICMP_EQ, Address, Null, At,
                                           /*UseBlockValue=*/true);
  if (IsNull && IsNull->isNullValue())
    Own.remove(getPosition(Null));
  Found.insert_range(Own);
  return true;
}

SmallVector<TablePlaces::Place>
TablePlaces::getAllPlaces(uint64_t Size, uint64_t Displacement) const {
  SmallVector<Place> Places;
  int64_t Step = Stride ? Stride : TableDistance;
  for (auto [Number, Entry] : enumerate(Tables)) {
    uint64_t End = DL->getTypeAllocSize(Entry.first->getValueType());
    for (uint64_t Offset = mod(Entry.second + int64_t(Displacement), Step);
         Offset + Size <= End; Offset += Step)
      Places.push_back({Entry.first, Offset, Number * TableDistance + Offset});
  }
  return Places;
}

TablePlaces::Reach TablePlaces::getReach(LoadInst &Load,
                                         LazyValueInfo &Ranges) const {
  Reach Result{getAllPlaces(DL->getTypeStoreSize(Load.getType()), 0)};
  PositionSet Possible;
  unsigned Budget = MaxSteps;
  if (list(Load.getPointerOperand(), &Load, Ranges, Possible, Budget)) {
    erase_if(Result.Places,
             [&](const Place &P) { return !Possible.contains(P.Position); });
    Result.MayBeOutside = Result.Places.size() != Possible.size();
  }
  return Result;
}

Value *TablePlaces::emitPosition(Value *Address,
                                 DenseMap<Value *, Value *> &Positions) const {
  if (Value *Known = Positions.lookup(Address))
    return Known;
  auto PositionOf = [&](Value *V) { return emitPosition(V, Positions); };
  IRBuilder<> B(Address->getContext());
  if (auto *Fixed = dyn_cast<Constant>(Address))
    return B.getInt64(getPosition(Fixed));
  if (OtherMemory.contains(Address))
    return B.getInt64((Tables.size() + 1) * TableDistance);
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

Value *TablePlaces::emitPosition(Value *Address) const {
  DenseMap<Value *, Value *> Positions;
  return emitPosition(Address, Positions);
}
