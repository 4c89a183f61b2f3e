//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What each instruction does to the pointers into frames. Where the kernel
// loses track of one, so does this: the slots that it then takes for live keep
// states apart.
//
//===----------------------------------------------------------------------===//

#include "Verifier/StackPointers.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

StackPointer StackPointer::plus(int64_t Amount) const {
  StackPointer Sum = *this;
  for (unsigned I = 0; I < NumOffsets; ++I) {
    if (!isInt<16>(Offsets[I] + Amount))
      return anywhere();
    Sum.Offsets[I] += Amount;
  }
  return Sum;
}

static StackPointer unite(const StackPointer &A, ArrayRef<int16_t> More) {
  StackPointer Both = A.anywhere();
  std::array<int16_t, 8> All;
  size_t Count = std::set_union(A.getOffsets().begin(), A.getOffsets().end(),
                                More.begin(), More.end(), All.begin()) -
                 All.begin();
  if (A.NumOffsets && !More.empty() && Count <= Both.Offsets.size()) {
    Both.NumOffsets = Count;
    std::copy_n(All.begin(), Count, Both.Offsets.begin());
  }
  return Both;
}

/// A store through it must no longer count as certain, which a second offset
/// sees to.
static StackPointer orNumber(const StackPointer &P) {
  if (P.NumOffsets != 1)
    return P;
  return P.Offsets[0] ? unite(P, int16_t(0)) : P.anywhere();
}

bool StackPointer::merge(const StackPointer &Other) {
  if (!Frames && !Other.Frames)
    return false;
  StackPointer Old = *this;
  if (!Frames || !Other.Frames)
    *this = orNumber(Frames ? Old : Other);
  else if (Frames != Other.Frames || IsVague || Other.IsVague)
    *this = {uint8_t(Frames | Other.Frames), true};
  else
    *this = unite(Old, Other.getOffsets());
  return Frames != Old.Frames || IsVague != Old.IsVague ||
         NumOffsets != Old.NumOffsets;
}

static std::optional<unsigned> findSlot(int Offset) {
  if (Offset >= 0 || Offset < -MaxStackSize)
    return std::nullopt;
  return (-Offset - 1) / SlotSize;
}

StackPointer SpilledPointers::load(const StackPointer &Address,
                                   uint8_t AllFrames) const {
  StackPointer Found = {AllFrames, true};
  for (auto [Index, Offset] : enumerate(Address.getOffsets())) {
    std::optional<unsigned> Slot = findSlot(Offset);
    if (!Slot || Offset % SlotSize)
      return {AllFrames, true};
    if (Index)
      Found.merge(Slots[*Slot]);
    else
      Found = Slots[*Slot];
  }
  return Found;
}

bool SpilledPointers::merge(unsigned Index, const StackPointer &Other) {
  Held |= uint64_t(bool(Other)) << Index;
  return Slots[Index].merge(Other);
}

void SpilledPointers::store(const StackPointer &Address,
                            const StackPointer &Data) {
  if (!Address.NumOffsets)
    for (uint64_t Left = Data ? ~uint64_t(0) : Held; Left; Left &= Left - 1)
      merge(countr_zero(Left), Data);
  for (int16_t Offset : Address.getOffsets())
    if (std::optional<unsigned> Slot = findSlot(Offset)) {
      if (Address.NumOffsets == 1)
        Slots[*Slot] = Data;
      merge(*Slot, Data);
    }
}

bool SpilledPointers::merge(const SpilledPointers &Other) {
  bool Changed = false;
  for (uint64_t Left = Held | Other.Held; Left; Left &= Left - 1)
    Changed |= merge(countr_zero(Left), Other.Slots[countr_zero(Left)]);
  return Changed;
}

bool StackPointers::merge(const StackPointers &Other) {
  bool Changed = Spills.merge(Other.Spills);
  for (auto [A, B] : zip(Registers, Other.Registers))
    Changed |= A.merge(B);
  return Changed;
}

StackPointer StackPointers::calculate(Slot I) const {
  AluOp Op = getAluOp(I);
  StackPointer Left = Registers[I.Dst];
  StackPointer Right = hasSourceRegister(I) ? Registers[I.Src] : StackPointer();
  if (Op == AluOp::Mov)
    return I.Off ? StackPointer() : Right;
  if (!hasSourceRegister(I) && (Op == AluOp::Add || Op == AluOp::Sub))
    return Left.plus(Op == AluOp::Add ? I.Imm : -int64_t(I.Imm));
  Left.merge(Right);
  return Left.anywhere();
}

StackPointer
StackPointers::load(const StackPointer &Address,
                    ArrayRef<const SpilledPointers *> Callers) const {
  if (Address.Frames & 1)
    return Spills.load(Address, maxUIntN(Callers.size() + 1));
  if (!Address || Address.IsVague)
    return Address;
  unsigned Up = countr_zero(Address.Frames);
  StackPointer Found =
      Callers[Up - 1]->load(Address, maxUIntN(Callers.size() + 1 - Up));
  Found.Frames <<= Up;
  return Found;
}

void StackPointers::step(Slot I, ArrayRef<const SpilledPointers *> Callers) {
  bool IsWhole = getAccessSize(I) == SlotSize;
  StackPointer Made;
  if (getClass(I) == OpClass::Alu64) {
    Made = calculate(I);
  } else if (isLoad(I)) {
    if (IsWhole)
      Made = load(Registers[I.Src].plus(I.Off), Callers);
    // Only the frame pointer is trusted to name one slot.
    if (I.Src != FramePointer)
      Made.merge({});
  } else if (isStore(I) && Registers[I.Dst]) {
    StackPointer Address = Registers[I.Dst].plus(I.Off);
    if (IsWhole && isUpdate(I))
      Made = load(Address, Callers);
    bool IsSpill = IsWhole && getClass(I) == OpClass::Stx && !isUpdate(I);
    if (Address.Frames & 1)
      Spills.store(Address, IsSpill ? Registers[I.Src] : StackPointer());
  }
  for (unsigned Left = getRegisterUse(I).Writes; Left; Left &= Left - 1)
    Registers[countr_zero(Left)] = Made;
}
