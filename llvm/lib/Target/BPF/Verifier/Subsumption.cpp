//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The comparison of states, by which paths are pruned.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Subsumption.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

bool model::haveSameCallers(const State &A, const State &B) {
  return llvm::equal(A.Frames, B.Frames, [](const Frame &X, const Frame &Y) {
    return X.CallSite == Y.CallSite;
  });
}

/// Values that shared an id must share one again, and no others.
bool Subsumption::matchIds(uint32_t Old, uint32_t New) {
  if (!Old || !New)
    return Old == New;
  for (auto [From, To] : Ids)
    if (From == Old || (To == New && Kernel.has(Capability::PairedIds)))
      return From == Old && To == New;
  Ids.push_back({Old, New});
  return true;
}

bool Subsumption::matchScalarIds(const Value &Old, const Value &New) {
  if (!Kernel.has(Capability::ComparedScalarIds) ||
      (!Old.Id && Kernel.has(Capability::UnlinkedCoversLinked)))
    return true;
  if (Old.hasLinkOffset() != New.hasLinkOffset() || Old.Offset != New.Offset)
    return false;
  if (!Old.Id && !New.Id)
    return true;
  --NextUnusedId;
  return matchIds(Old.Id ? Old.Id : NextUnusedId,
                  New.Id ? New.Id : NextUnusedId);
}

bool Subsumption::matchPointerIds(const Value &Old, const Value &New) {
  if (Kernel.has(Capability::PairedIds))
    return matchIds(Old.Id, New.Id) && matchIds(Old.Reference, New.Reference);
  if (Old.is(ValueKind::MapValue))
    return !Old.has(Value::MaybeNull) || matchIds(Old.Id, New.Id);
  return Old.Id == New.Id && Old.Reference == New.Reference;
}

static bool haveSameBase(const Value &A, const Value &B) {
  return A.Kind == B.Kind &&
         !((A.Flags ^ B.Flags) &
           ~(Value::OnlyForMessages | Value::BornPrecise)) &&
         A.Target == B.Target && A.Extent == B.Extent;
}

bool Subsumption::coversOffsets(const Value &Old, const Value &New) const {
  if (Old.Offset == New.Offset)
    return Old.Range.contains(New.Range);
  auto Whole = [&](const Value &V) {
    return add(V.Range, Number::exactly(V.Offset), Kernel);
  };
  return Kernel.has(Capability::MergedOffsets) && !Old.Range.isConstant() &&
         Whole(Old).contains(Whole(New));
}

bool Subsumption::coversPacket(const Value &Old, const Value &New) {
  // To lie past the end is not less than to lie before it.
  if (Old.Extent < 0 ? Old.Extent != New.Extent : Old.Extent > New.Extent)
    return false;
  // What a check shows is then counted from the least offset.
  if (Old.Id && Kernel.has(Capability::MergedOffsets) &&
      Old.Range.Wide.SMin != New.Range.Wide.SMin)
    return false;
  return Old.Offset == New.Offset && Old.Range.contains(New.Range) &&
         ((!Old.Id && !Kernel.has(Capability::PairedIds)) ||
          matchIds(Old.Id, New.Id));
}

bool Subsumption::matchExactly(const Value &Old, const Value &New) {
  return haveSameBase(Old, New) && Old.Offset == New.Offset &&
         Old.Range.contains(New.Range) && New.Range.contains(Old.Range) &&
         matchPointerIds(Old, New);
}

bool Subsumption::areEqual(const Value &Old, const Value &New) {
  Ids.clear();
  return matchExactly(Old, New);
}

bool Subsumption::covers(const Value &Old, const Value &New) {
  if (Mode == Strictness::Equal)
    return matchExactly(Old, New);
  if (Old.is(ValueKind::Unset) && !comparesKinds(Capability::StaticLiveness))
    return true;
  if (Old.Kind != New.Kind)
    return false;
  switch (Old.Kind) {
  case ValueKind::Unset:
  case ValueKind::Arena:
    return true;
  case ValueKind::Scalar:
    if (Mode == Strictness::WhatMatters && !Precision.isSet(Old.Precise))
      return true;
    return Old.Range.contains(New.Range) && matchScalarIds(Old, New);
  case ValueKind::Packet:
  case ValueKind::PacketMeta:
    return coversPacket(Old, New);
  case ValueKind::MapKey:
  case ValueKind::MapValue:
  case ValueKind::Memory:
  case ValueKind::Buffer:
  case ValueKind::JumpTable:
  case ValueKind::JumpTarget:
    return haveSameBase(Old, New) && coversOffsets(Old, New) &&
           matchPointerIds(Old, New);
  default:
    return matchExactly(Old, New);
  }
}

/// Nothing is known of such a byte.
static bool isUnknown(StackByte Byte) { return Byte <= StackByte::Misc; }

bool Subsumption::covers(const StackSlot &Old, const StackSlot &New) {
  bool AreAlike = Old.getBytes() == New.getBytes();
  if (!AreAlike && comparesKinds(Capability::StaticStackLiveness))
    return false;
  if (Old.isReserved())
    return New.holds(Old.Held.Kind) && Old.Held.Target == New.Held.Target &&
           Old.Held.Extent == New.Held.Extent &&
           matchIds(Old.Held.Reference, New.Held.Reference);
  if (AreAlike)
    return !Old.isSpill() || covers(Old.Held, New.Held);

  // Bytes of which nothing is known are as good as a spill of any number.
  unsigned Size = Old.getSpillSize();
  bool IsAnyNumber =
      Old.Held.isScalar() &&
      (Size == SlotSize ? Kernel.has(Capability::LinkedSpills)
                        : Size == SlotSize / 2 &&
                              Kernel.has(Capability::StaticStackLiveness)) &&
      std::all_of(New.Bytes.begin(), New.Bytes.begin() + Size, isUnknown);
  for (unsigned I = IsAnyNumber ? Size : 0; I < SlotSize; ++I)
    if (Old.Bytes[I] != New.Bytes[I] && !isUnknown(Old.Bytes[I]))
      return false;
  return !Old.isSpill() ||
         covers(Old.Held, IsAnyNumber ? Value::scalar() : New.Held);
}

inline bool Subsumption::covers(const Frame &Old, const Frame &New,
                                unsigned Index) {
  if (Index < FramePointer)
    return !matters(Old.Registers[Index]) ||
           covers(Old.Registers[Index], New.Registers[Index]);
  Index -= FramePointer;
  if (Index >= Old.Stack.size())
    return true;
  const StackSlot &Was = Old.Stack[Index];
  if ((Was.isUnknown() && !comparesKinds(Capability::StaticStackLiveness)) ||
      !matters(Was.Held))
    return true;
  return Index < New.Stack.size() && covers(Was, New.Stack[Index]);
}

bool Subsumption::coversResources(const State &Old, const State &New) {
  auto Match = [&](uint32_t A, uint32_t B) {
    return Kernel.has(Capability::PairedIds) ? matchIds(A, B) : A == B;
  };
  return Old.RcuLocks == New.RcuLocks && Old.IrqLocks == New.IrqLocks &&
         Old.PreemptionLocks == New.PreemptionLocks &&
         Old.IsSleepable == New.IsSleepable &&
         equal(Old.Locks, New.Locks,
               [&](const HeldLock &A, const HeldLock &B) {
                 return A.Target == B.Target && Match(A.Id, B.Id);
               }) &&
         equal(Old.References, New.References,
               [&](Acquired A, Acquired B) { return Match(A.Id, B.Id); });
}

bool Subsumption::coversSettings(const State &Old, const State &New) {
  return all_of(Old.Settings, [&](const Setting &Was) {
    if (Was.IsAssumed || (Mode == Strictness::WhatMatters &&
                          !Precision.isSet(Was.Known.Precise)))
      return true;
    auto Is = find_if(New.Settings,
                      [&](const Setting &S) { return S.Key == Was.Key; });
    return Is != New.Settings.end() &&
           Was.Known.Range.contains(Is->Known.Range);
  });
}

bool Subsumption::covers(const State &Old, const State &New, Strictness How,
                         Location &Suspect) {
  if (Old.Frames.size() != New.Frames.size())
    return false;
  Mode = How;
  Ids.clear();
  if (Suspect.Frame < Old.Frames.size() &&
      !covers(Old.Frames[Suspect.Frame], New.Frames[Suspect.Frame],
              Suspect.Index))
    return false;
  if (!haveSameCallers(Old, New))
    return false;
  Ids.clear();
  NextUnusedId = 0;
  // The innermost frame is the likeliest to differ.
  for (uint8_t Depth = Old.Frames.size(); Depth--;) {
    const Frame &Was = Old.Frames[Depth], &Is = New.Frames[Depth];
    if (Was.CallbackRounds > Is.CallbackRounds)
      return false;
    for (size_t I = 0, End = FramePointer + Was.Stack.size(); I < End; ++I)
      if (!covers(Was, Is, I)) {
        Suspect = {Depth, uint8_t(I)};
        return false;
      }
  }
  return coversResources(Old, New) && coversSettings(Old, New);
}
