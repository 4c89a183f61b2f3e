//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a program takes and must give back: references, locks, dynptrs and
// iterators.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

constexpr unsigned DynptrSize = 2 * SlotSize;

uint32_t Walker::acquire() {
  Now.References.push_back({makeId(), At});
  return LastId;
}

/// Makes numbers of pointers that can no longer be followed.
void Walker::invalidate(uint32_t Why,
                        function_ref<bool(const Value &)> IsVoid) {
  Now.forEachValue([&](Value &V) {
    if (V.isScalar() || !IsVoid(V))
      return;
    V.become(Value::scalar({}, Why));
    V.Source = At;
  });
}

void Walker::movePacket() {
  invalidate(Value::Stale, [](const Value &V) {
    return V.isInPacket() || V.is(ValueKind::PacketEnd) ||
           V.has(Value::PacketSlice);
  });
}

bool Walker::release(uint32_t Reference) {
  erase_if(Now.References, [&](Acquired A) { return A.Id == Reference; });
  invalidate(Value::Released,
             [&](const Value &V) { return V.Reference == Reference; });
  return true;
}

bool Walker::releaseArgument(unsigned Register) {
  const Value &V = reg(Register);
  uint32_t Reference = V.Reference;
  if (V.is(ValueKind::Stack)) {
    StackSlot *First = findSlots(Register, DynptrSize);
    if (!First)
      return false;
    Reference = First->Held.Reference;
  } else if (!V.isScalar() && !checkUnmoved(Register)) {
    return false;
  }
  if (V.has(Value::MaybePointer))
    return giveUp("the kernel's types are needed");
  if (!Reference)
    return V.isScalar() ? failKind(Register, "a reference")
                        : fail(Fault::BadArgument, Register,
                               "is not the program's to release");
  for (Frame &F : Now.Frames)
    for (StackSlot &S : F.Stack)
      if (S.holds(ValueKind::Dynptr) && S.Held.Reference == Reference)
        S = {};
  // A per-CPU object is freed only after the RCU section that gave it away.
  if (V.has(Value::Allocated) && V.has(Value::PerCpu) && isInRcuSection())
    Now.forEachValue([&](Value &Copy) {
      if (Copy.Reference != Reference)
        return;
      Copy.Reference = 0;
      Copy.Flags |= Value::Rcu;
    });
  return release(Reference);
}

bool Walker::checkNothingHeld(const Twine &Where) {
  if (!Now.Locks.empty()) {
    Result.Cause = Now.Locks.back().At;
    return fail(Fault::Lock, "a lock is still held at " + Where);
  }
  if (Now.RcuLocks || Now.PreemptionLocks)
    return fail(Fault::Lock, Twine(Now.RcuLocks ? "the RCU read lock is held"
                                                : "preemption is disabled") +
                                 " at " + Where);
  if (Now.References.empty())
    return true;
  Result.Cause = Now.References.back().At;
  return fail(Fault::Leak, "a reference is still held at " + Where);
}

bool Walker::hasLock(const Value &Pointer) {
  return any_of(getFields(Pointer), [](const SpecialField &Field) {
    return Field.Is == SpecialField::SpinLock;
  });
}

bool Walker::lock(unsigned Register) {
  if (!Now.Locks.empty()) {
    Result.Cause = Now.Locks.back().At;
    return fail(Fault::Lock, "a second lock is taken while one is held");
  }
  Now.Locks.push_back({reg(Register).Target, reg(Register).Id, At});
  return true;
}

bool Walker::unlock(unsigned Register) {
  const Value &V = reg(Register);
  if (Now.Locks.empty() || Now.Locks.back().Target != V.Target ||
      Now.Locks.back().Id != V.Id)
    return fail(Fault::Lock, Register, "is a lock that is not held here");
  Now.Locks.pop_back();
  invalidate(Value::Released,
             [](const Value &Node) { return Node.has(Value::NonOwning); });
  return true;
}

bool Walker::endRcuSection() {
  if (has(Capability::RcuOutlivesUnlock) ? !isInRcuSection() : !Now.RcuLocks)
    Now.forEachValue([](Value &V) {
      if (V.has(Value::Rcu))
        V.Flags =
            (V.Flags & ~(Value::Rcu | Value::MaybeNull)) | Value::Untrusted;
    });
  return true;
}

/// Later slots are at lower indices.
StackSlot *Walker::findSlots(unsigned Register, unsigned Size) {
  const Value &V = reg(Register);
  if (!V.is(ValueKind::Stack) || !V.Range.isConstant() ||
      (V.Offset + V.Range.getConstant()) % SlotSize) {
    failKind(Register, "the address of an aligned local variable");
    return nullptr;
  }
  std::optional<StackSpan> Span = locate({Register, 0, Size, true, false});
  return Span ? &Span->In->getSlot(Span->Begin) : nullptr;
}

bool Walker::reserve(unsigned Register, unsigned Size, const Value &Held) {
  StackSlot *First = findSlots(Register, Size);
  if (!First)
    return false;
  Frame &F = Now.Frames[reg(Register).Target];
  for (StackSlot *S = First; S > First - Size / SlotSize; --S) {
    if (S->holds(ValueKind::Iterator))
      return fail(Fault::Leak, Register,
                  "is an iterator that has not been destroyed");
    if (!clearReserved(F, S - F.Stack.data()))
      return false;
  }
  for (StackSlot *S = First; S > First - Size / SlotSize; --S) {
    S->Bytes.fill(StackByte::Reserved);
    S->Held = Held;
    if (Held.is(ValueKind::Dynptr))
      S->Held.Extent = S == First;
    else if (S != First)
      S->Held.Reference = 0;
  }
  return true;
}

void Walker::unreserve(StackSlot *First, unsigned Size) {
  std::fill(First + 1 - Size / SlotSize, First + 1, StackSlot());
}

bool Walker::passDynptr(unsigned Register, bool IsNew, CallFacts &Call) {
  if (IsNew) {
    Call.NewDynptr = Register;
    return true;
  }
  if (reg(Register).is(ValueKind::Dynptr)) {
    Call.Dynptr = reg(Register);
    return checkUnmoved(Register);
  }
  StackSlot *First = findSlots(Register, DynptrSize);
  if (!First)
    return false;
  if (!First->holds(ValueKind::Dynptr) || !First->Held.Extent)
    return fail(Fault::BadArgument, Register,
                "is not a dynptr that has been initialised");
  Points->Reads.set(First[0].Held.Read);
  Points->Reads.set(First[-1].Held.Read);
  // The first dynptr is the one that a clone or a slice comes from.
  if (!Call.Dynptr.is(ValueKind::Dynptr))
    Call.Dynptr = First->Held;
  return true;
}

bool Walker::makeDynptr(unsigned Register, DynptrKind Is, uint32_t Reference) {
  Value Made = Value::pointer(ValueKind::Dynptr, unsigned(Is));
  Made.Id = makeId();
  Made.Reference = Reference;
  return reserve(Register, DynptrSize, Made);
}

/// The current path is that on which the iterator has no more elements.
bool Walker::advanceIterator(const Value &Pointer) {
  auto Iterator = [&](State &S) -> Value & {
    return S.Frames[Pointer.Target]
        .getSlot(Pointer.Offset + Pointer.Range.getConstant())
        .Held;
  };
  if (!Iterator(Now).Extent) {
    State *Round = fork(Now.At);
    if (!Round)
      return false;
    ++Iterator(*Round).Offset;
    Value &Element = Round->top().Registers[0];
    Element.Flags &= ~Value::MaybeNull;
    Element.Id = 0;
    Points->widen(*Round, At, Now.Parent->Depth);
  }
  Iterator(Now).Extent = 1;
  define(0, Value::constant(0));
  return true;
}
