//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which bytes of the frame the verifier holds to be spills or zeros.
//
//===----------------------------------------------------------------------===//

#include "Walk/StackShape.h"
#include "MCTargetDesc/Slot.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr int64_t Width = SlotSize;
static constexpr uint8_t Whole = 0xff;

static int64_t getIndex(int64_t Offset) { return (-Offset - 1) / Width; }

/// Those of the bytes that are in the slot \p Index.
static uint8_t getBytes(int64_t Index, int64_t Offset, int64_t Bytes) {
  auto Below = [&](int64_t End) {
    return maskTrailingOnes<uint8_t>(
        std::clamp<int64_t>(End + (Index + 1) * Width, 0, Width));
  };
  return Below(Offset + Bytes) & ~Below(Offset);
}

SlotSet StackShape::getSlots(int64_t Offset, int64_t Bytes) {
  if (Offset >= 0 || Offset < -NumSlots * Width || Bytes <= 0)
    return 0;
  int64_t Last = Offset + std::min(Bytes, -Offset) - 1;
  return maskTrailingOnes<SlotSet>(getIndex(Offset) + 1) &
         maskTrailingZeros<SlotSet>(getIndex(Last));
}

void StackShape::store(int64_t Offset, unsigned Bytes, bool IsZero) {
  SlotSet Bit = getSlots(Offset, 1);
  if (!Bit)
    return;
  Slot &S = Slots[getIndex(Offset)];
  uint8_t Stored = getBytes(getIndex(Offset), Offset, Bytes);
  Tracked |= Bit;
  Written |= Stored == Whole ? Bit : 0;
  bool IsSpill = Stored & 1;
  S.Zero = S.Spill && !IsSpill ? 0 : S.Zero & ~Stored;
  S.Zero |= IsZero && !IsSpill ? Stored : 0;
  S.Spill = IsSpill ? Stored : 0;
}

void StackShape::scrub(int64_t Offset, int64_t Bytes) {
  for (SlotSet Rest = getSlots(Offset, Bytes) & Tracked; Rest;
       Rest &= Rest - 1) {
    int Index = countr_zero(Rest);
    Slot &S = Slots[Index];
    uint8_t Lent = getBytes(Index, Offset, std::min(Bytes, -Offset));
    S.Zero &= ~Lent;
    if (S.Spill & Lent)
      S = {};
    if (!S.Spill && !S.Zero)
      Tracked &= ~(SlotSet(1) << Index);
  }
}

bool StackShape::covers(const StackShape &Other, SlotSet Live) const {
  for (SlotSet Rest = Live & Tracked; Rest; Rest &= Rest - 1) {
    Slot Old = Slots[countr_zero(Rest)], New = Other.Slots[countr_zero(Rest)];
    // Unknown bytes are as good as a whole spill of an unknown number.
    if (Old.Spill == Whole && !New.Spill && !New.Zero)
      continue;
    if ((Old.Spill & ~New.Spill) || (Old.Zero & ~New.Zero))
      return false;
  }
  return true;
}
