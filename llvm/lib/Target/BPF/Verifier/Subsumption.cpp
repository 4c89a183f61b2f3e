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
    if (From == Old || To == New)
      return From == Old && To == New;
  Ids.push_back({Old, New});
  return true;
}

bool Subsumption::matchScalarIds(const Value &Old, const Value &New) {
  if (!Kernel.has(Capability::ComparedScalarIds) ||
      (!Old.Id && Kernel.has(Capability::SingularIdsDropped)))
    return true;
  if (Old.hasLinkOffset() != New.hasLinkOffset() || Old.Offset != New.Offset)
    return false;
  if (!Old.Id && !New.Id)
    return true;
  --NextUnusedId;
  return matchIds(Old.Id ? Old.Id : NextUnusedId,
                  New.Id ? New.Id : NextUnusedId);
}

static bool haveSameBase(const Value &A, const Value &B) {
  return A.Kind == B.Kind && !((A.Flags ^ B.Flags) & ~Value::OnlyForMessages) &&
         A.Offset == B.Offset && A.Target == B.Target;
}

bool Subsumption::matchExactly(const Value &Old, const Value &New) {
  return haveSameBase(Old, New) && Old.Extent == New.Extent &&
         Old.Range.contains(New.Range) && New.Range.contains(Old.Range) &&
         matchIds(Old.Id, New.Id) && matchIds(Old.Reference, New.Reference);
}

bool Subsumption::areEqual(const Value &Old, const Value &New) {
  Ids.clear();
  return matchExactly(Old, New);
}

bool Subsumption::covers(const Value &Old, const Value &New) {
  if (Mode == Strictness::Equal)
    return matchExactly(Old, New);
  if (Old.is(ValueKind::Unset) && Mode == Strictness::WhatMatters)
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
    return Old.Extent <= New.Extent && Old.Offset == New.Offset &&
           matchIds(Old.Id, New.Id) && Old.Range.contains(New.Range);
  case ValueKind::MapKey:
  case ValueKind::MapValue:
  case ValueKind::Memory:
  case ValueKind::Buffer:
  case ValueKind::JumpTable:
  case ValueKind::JumpTarget:
    return haveSameBase(Old, New) && Old.Extent == New.Extent &&
           Old.Range.contains(New.Range) && matchIds(Old.Id, New.Id) &&
           matchIds(Old.Reference, New.Reference);
  default:
    return matchExactly(Old, New);
  }
}

bool Subsumption::covers(const StackSlot &Old, const StackSlot &New) {
  if (Mode != Strictness::WhatMatters && Old.Bytes != New.Bytes)
    return false;
  if (Old.isReserved())
    return New.holds(Old.Held.Kind) && Old.Held.Target == New.Held.Target &&
           Old.Held.Extent == New.Held.Extent &&
           matchIds(Old.Held.Reference, New.Held.Reference);

  // Bytes of which nothing is known are as good as a spill of any number.
  auto IsUnknown = [](StackByte B) { return B <= StackByte::Misc; };
  if (Old.Bytes.back() == StackByte::Spill && Old.Held.isScalar() &&
      Kernel.has(Capability::LinkedSpills) && all_of(New.Bytes, IsUnknown))
    return covers(Old.Held, Value::scalar());

  if (Old.Bytes != New.Bytes) {
    for (auto [Was, Is] : zip(Old.Bytes, New.Bytes)) {
      bool IsAnything =
          Was == StackByte::Misc &&
          (Is == StackByte::Zero || Kernel.has(Capability::UnsetStackReads));
      if (Was != Is && Was != StackByte::Unset && !IsAnything)
        return false;
    }
  }
  return !Old.isSpill() || covers(Old.Held, New.Held);
}

bool Subsumption::coversRegisters(const Frame &Old, const Frame &New,
                                  unsigned At) {
  bool IsStatic = Kernel.has(Capability::StaticLiveness);
  for (unsigned R = 0; R < FramePointer; ++R) {
    const Value &Was = Old.Registers[R];
    bool Matters =
        IsStatic ? Facts.Slots[At].LiveRegisters >> R & 1 : matters(Was);
    if (Matters && !covers(Was, New.Registers[R]))
      return false;
  }
  return true;
}

bool Subsumption::coversStack(const Frame &Old, const Frame &New) {
  for (auto [Index, Was] : enumerate(Old.Stack))
    if (matters(Was.Held) &&
        !(Index < New.Stack.size() ? covers(Was, New.Stack[Index])
                                   : covers(Was, StackSlot())))
      return false;
  return true;
}

bool Subsumption::coversResources(const State &Old, const State &New) {
  return Old.RcuLocks == New.RcuLocks && Old.IrqLocks == New.IrqLocks &&
         Old.PreemptionLocks == New.PreemptionLocks &&
         Old.IsSleepable == New.IsSleepable &&
         equal(Old.Locks, New.Locks,
               [&](const HeldLock &A, const HeldLock &B) {
                 return A.Target == B.Target && matchIds(A.Id, B.Id);
               }) &&
         equal(Old.References, New.References,
               [&](Acquired A, Acquired B) { return matchIds(A.Id, B.Id); });
}

bool Subsumption::coversSettings(const State &Old, const State &New) {
  return all_of(Old.Settings, [&](const Setting &Was) {
    if (Mode == Strictness::WhatMatters && !Precision.isSet(Was.Known.Precise))
      return true;
    auto Is = find_if(New.Settings,
                      [&](const Setting &S) { return S.Key == Was.Key; });
    return Is != New.Settings.end() &&
           Was.Known.Range.contains(Is->Known.Range);
  });
}

bool Subsumption::covers(const State &Old, const State &New, Strictness How) {
  if (!haveSameCallers(Old, New))
    return false;
  Mode = How;
  Ids.clear();
  NextUnusedId = 0;
  // The innermost frame is the likeliest to differ.
  unsigned At = Old.At;
  for (auto [Was, Is] : zip(reverse(Old.Frames), reverse(New.Frames))) {
    if (Was.CallbackRounds > Is.CallbackRounds ||
        !coversRegisters(Was, Is, At) || !coversStack(Was, Is))
      return false;
    At = Was.CallSite;
  }
  return coversResources(Old, New) && coversSettings(Old, New);
}
