//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads and writes of the stack, and the size of a chain of frames.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

std::optional<Walker::StackSpan> Walker::locate(const Access &A) {
  const Value &Pointer = reg(A.Base);
  const Bounds<uint64_t> &Part = Pointer.Range.Wide;
  int64_t Fixed = Pointer.Offset + A.Offset;
  if (Part.SMax >= MaxPointerOffset || Part.SMin + Fixed < -MaxStackSize ||
      Part.SMax + Fixed + std::max<int64_t>(A.Size, 1) > 0) {
    fail(Fault::StackBounds, A.Base,
         Pointer.Range.isConstant()
             ? "has no room on the stack for " + describe(A)
             : formatv("may lie outside the stack: its offset can be {0}, and "
                       "for {1} it must be at most {2}",
                       describeRange(Pointer.Range), describe(A),
                       -Fixed - A.Size)
                   .str());
    return std::nullopt;
  }
  StackSpan Span = {&Now.Frames[Pointer.Target], Part.SMin + Fixed,
                    Part.SMax + Fixed + A.Size};
  unsigned Slots = Frame::getSlotIndex(Span.Begin) + 1;
  Span.IsNew = Span.In->Stack.size() < Slots;
  if (Span.IsNew) {
    // An old kernel that follows a number back to a slot which the latest
    // checkpoint lacks gives up there.
    StackSlot Fresh;
    if (Now.Parent && Now.Parent->Parent)
      Fresh.Held.Precise = Now.Parent->Parent->AllPrecise;
    Span.In->Stack.resize(Slots, Fresh);
  }
  unsigned Function = Span.In->Function, Depth = Slots * SlotSize;
  Result.StackDepths[Function] = std::max(Result.StackDepths[Function], Depth);
  if (std::optional<unsigned> Most = Facts.DepthWithoutFastcalls[Function];
      Most && Depth > *Most && !Facts.Slots[At].SavesForFastcall)
    KeepsFastcallSpills.set(Function);

  if (Callee.empty() &&
      (Pointer.Range.Known.Mask | (Pointer.Range.Known.Ones + Fixed)) &
          (A.Size - 1)) {
    fail(Fault::Misaligned, A.Base,
         "points to the stack, and is not aligned for " + describe(A));
    return std::nullopt;
  }
  return Span;
}

bool Walker::checkReadable(const Access &A, StackSpan Span) {
  Result.ReadsBelowStack |= Span.IsNew && A.Size;
  if (Span.IsNew && A.Size && !has(Capability::UnsetStackReads))
    return fail(Fault::UnsetStack, A.Base,
                "points to stack that is not initialised: byte 0 in " +
                    describe(A));
  for (int64_t Offset = Span.Begin; Offset < Span.End; ++Offset) {
    StackByte Byte = Span.In->getByte(Offset);
    const Value &Held = Span.In->getSlot(Offset).Held;
    if (Byte == StackByte::Reserved)
      return fail(Fault::SpecialField, A.Base,
                  "points to " + describeKind(Code, Held) +
                      ", which cannot be read as bytes");
    if (Held.is(ValueKind::Unset) && Callee.empty() &&
        reg(A.Base).Range.isConstant() &&
        (Byte == StackByte::Spill || Span.In->getSlot(Offset).isSpill()))
      return fail(Fault::SpecialField, A.Base,
                  "points to a spilled value, part of which a store at a "
                  "variable offset may have overwritten");
    Points->Reads.set(Held.Read);
  }
  return true;
}

bool Walker::readStack(const Access &A, Value &Data) {
  std::optional<StackSpan> Span = locate(A);
  if (!Span || !checkReadable(A, *Span) || !fill(A, *Span, Data))
    return false;
  // Old kernels go by the instruction alone, whatever the slot holds.
  if (!has(Capability::PrecisionThroughStackPointers))
    Data.Precise = A.Base == FramePointer
                       ? Span->In->getSlot(Span->Begin).Held.Precise
                       : 0;
  return true;
}

bool Walker::fill(const Access &A, StackSpan Span, Value &Data) {
  auto Are = [&](StackByte Wanted) {
    for (int64_t Offset = Span.Begin; Offset < Span.End; ++Offset)
      if (Span.In->getByte(Offset) != Wanted)
        return false;
    return true;
  };
  StackSlot &S = Span.In->getSlot(Span.Begin);
  if (!S.isSpill() || !reg(A.Base).Range.isConstant()) {
    if (Are(StackByte::Zero) &&
        (!S.isSpill() || has(Capability::SpilledZeros))) {
      Data.Range = Number::exactly(0);
      if (!has(Capability::SpilledZeros))
        Data.Flags |= Value::BornPrecise;
    }
    return true;
  }

  unsigned Size = S.getSpillSize();
  if (!S.Held.isScalar() && A.Size != SlotSize)
    return fail(Fault::SpecialField, A.Base,
                "points to a pointer on the stack, which cannot be read in "
                "parts");
  if (Span.Begin % SlotSize == 0 &&
      (A.Size == Size || (A.Size < Size && has(Capability::NarrowingFills)))) {
    bool Fits = S.Held.Range.fitsIn(A.Size);
    if (Fits && A.Size == Size && Size >= SlotSize / 2 &&
        has(Capability::LinkedFills))
      link(S.Held);
    Data = S.Held;
    if (Data.isScalar() && !Fits)
      Data.unlink();
    noteInHistory();
  } else if (has(Capability::SpilledZeros)) {
    bool IsSpilledZero = S.Held.isZero() && Are(StackByte::Spill);
    if (IsSpilledZero || Are(StackByte::Zero))
      Data.Range = Number::exactly(0);
    if (IsSpilledZero) {
      Data.Precise = S.Held.Precise;
      noteInHistory();
    }
  }
  return true;
}

/// A write to a dynptr destroys it, unless it holds a reference.
bool Walker::clearReserved(Frame &F, unsigned Index) {
  StackSlot &S = F.Stack[Index];
  if (!S.isReserved())
    return true;
  Value Held = S.Held;
  if (!Held.is(ValueKind::Dynptr)) {
    S.scrub();
    return true;
  }
  if (Held.Reference)
    return fail(Fault::Leak, "this overwrites a dynptr that holds a record");
  for (StackSlot &Other : F.Stack)
    if (Other.holds(ValueKind::Dynptr) && Other.Held.Id == Held.Id)
      Other = {};
  invalidate(Value::Released,
             [&](const Value &V) { return V.Dynptr == Held.Id; });
  return true;
}

/// Whether the slot remembers the number.
bool Walker::isTracked(const Value &Data) const {
  if (Data.isZero())
    return has(Capability::SpilledZeros);
  return has(Capability::LinkedSpills) || !Data.Range.isUnbounded() ||
         Data.has(Value::MaybePointer | Value::Stale | Value::Released |
                  Value::FromLoader);
}

void Walker::spill(StackSlot &S, unsigned Size, Value &Data) {
  bool Fits = !Data.isScalar() || Data.Range.fitsIn(Size);
  if (Fits && has(Capability::LinkedSpills))
    link(Data);
  S.Held.become(Data);
  if (!Fits)
    S.Held.unlink();
  for (auto [Index, Byte] : enumerate(S.Bytes))
    if (Index < Size)
      Byte = StackByte::Spill;
    else if (Byte != StackByte::Unset &&
             (Byte != StackByte::Zero || !has(Capability::SpilledZeros)))
      Byte = StackByte::Misc;
  noteInHistory();
}

bool Walker::writeStackSomewhere(const Access &A, StackSpan Span,
                                 const Value &Data) {
  for (int64_t Offset = Span.Begin; Offset < Span.End; ++Offset) {
    if (!clearReserved(*Span.In, Frame::getSlotIndex(Offset)))
      return false;
    StackSlot &S = Span.In->getSlot(Offset);
    StackByte &Byte = Span.In->getByte(Offset);
    if (Data.isZero() && (Byte == StackByte::Zero ||
                          (Byte == StackByte::Spill && S.Held.isZero()))) {
      needPrecision(Data);
      continue;
    }
    if (!has(Capability::NoTornSpills))
      S.forget();
    else if (S.isSpill())
      S.scrub();
    Byte = StackByte::Misc;
  }
  return true;
}

bool Walker::writeStack(const Access &A, Value &Data) {
  std::optional<StackSpan> Span = locate(A);
  if (!Span)
    return false;
  if (!reg(A.Base).Range.isConstant())
    return writeStackSomewhere(A, *Span, Data);
  if (!clearReserved(*Span->In, Frame::getSlotIndex(Span->Begin)))
    return false;
  StackSlot &S = Span->In->getSlot(Span->Begin);
  if (A.Size == SlotSize)
    S.Held.Read = 0;
  Marks::Mark Before = S.Held.Precise;
  if (!storeInSlot(A, *Span, Data))
    return false;
  if (!has(Capability::PrecisionThroughStackPointers))
    S.Held.Precise = A.Base == FramePointer ? Data.Precise : Before;
  return true;
}

bool Walker::storeInSlot(const Access &A, StackSpan Span, Value &Data) {
  StackSlot &S = Span.In->getSlot(Span.Begin);
  Slot I = Code.Code[At];
  if (!Data.isScalar()) {
    if (A.Size != SlotSize)
      return fail(Fault::SpecialField, I.Src,
                  "is a pointer, of which only a part is stored on the stack");
    if (Data.is(ValueKind::Stack) && Span.In != &Now.top())
      return fail(Fault::StackEscape, I.Src,
                  "points to the stack, and is stored in a caller's frame");
    spill(S, A.Size, Data);
    return true;
  }
  if (Span.Begin % SlotSize == 0 && !isUpdate(I) && isTracked(Data)) {
    if (A.Base != FramePointer &&
        !has(Capability::PrecisionThroughStackPointers))
      needPrecision(Data);
    spill(S, A.Size, Data);
    return true;
  }

  if (S.isSpill())
    S.scrub();
  if (Data.isZero())
    needPrecision(Data);
  for (int64_t Offset = Span.Begin; Offset < Span.End; ++Offset)
    Span.In->getByte(Offset) =
        Data.isZero() ? StackByte::Zero : StackByte::Misc;
  return true;
}

/// A function of the kernel's gets a pointer to the stack.
bool Walker::passStack(const Access &A, bool IsOverwritten) {
  std::optional<StackSpan> Span = locate(A);
  if (!Span)
    return false;
  IsOverwritten &= reg(A.Base).Range.isConstant();
  if (!IsOverwritten && !checkReadable(A, *Span))
    return false;
  if (!A.Writes && has(Capability::HelpersKeepSpills))
    return true;
  for (int64_t Offset = Span->Begin; Offset < Span->End; ++Offset) {
    StackSlot &S = Span->In->getSlot(Offset);
    if (S.holds(ValueKind::Dynptr))
      return fail(Fault::SpecialField, A.Base,
                  "points to a dynptr, which " + Callee + "() would overwrite");
    StackByte &Byte = Span->In->getByte(Offset);
    if (S.isReserved() ||
        (IsOverwritten ? S.isSpill() : Byte == StackByte::Spill))
      S.scrub();
    Byte = StackByte::Misc;
  }
  return true;
}

unsigned Walker::getFrameSize(unsigned Function) const {
  unsigned Used = Result.StackDepths[Function];
  if (!KeepsFastcallSpills[Function])
    Used = std::min(Used, Facts.DepthWithoutFastcalls[Function].value_or(Used));
  return has(Capability::SmallFrames) ? alignTo(Used, 16)
                                      : alignTo(std::max(Used, 1u), 32);
}

/// \p Depth is that of the callers, whose calls are in the slots \p Calls.
/// \p Frames of them count towards the limit.
bool Walker::checkChain(unsigned Function, unsigned Depth, unsigned Frames,
                        bool HasTailCalls, SmallVectorImpl<unsigned> &Calls) {
  auto Refuse = [&](Fault Why, const Twine &Reason) {
    At = Calls.empty() ? Code.Functions[Function].Begin : Calls.pop_back_val();
    fail(Why, Reason);
    Result.Path.clear();
    Result.Trail.clear();
    Result.Callers.assign(Calls.begin(), Calls.end());
    return false;
  };
  StringRef Name = Code.Functions[Function].Name;
  if (Facts.HasTailCall[Function] && Depth >= MaxStackBeforeTailCall)
    return Refuse(
        Fault::StackDepth,
        formatv("'{0}' makes a tail call, so its callers may use less "
                "than {1} bytes of stack, but they use {2}",
                Name, MaxStackBeforeTailCall, Depth));
  unsigned Own = getFrameSize(Function);
  constexpr unsigned SmallestPrivateStack = 64;
  bool IsPrivate =
      has(Capability::PrivateStacks) && !HasTailCalls &&
      Own >= SmallestPrivateStack &&
      (is_contained({ProgramType::Kprobe, ProgramType::Tracepoint,
                     ProgramType::PerfEvent, ProgramType::RawTracepoint},
                    Kind.Type) ||
       (Kind.Type == ProgramType::Tracing &&
        Kind.Attach != AttachType::TraceIter));
  Depth += IsPrivate ? 0 : Own;
  if (Depth > MaxStackSize)
    return Refuse(Fault::StackDepth,
                  formatv("'{0}' and its callers use {1} bytes of stack, and "
                          "the limit is {2}",
                          Name, Depth, MaxStackSize));
  auto IsOwn = [&](unsigned Site) {
    return Code.getFunctionAt(Site) == Function;
  };
  if (Code.Functions[Function].IsGlobal && has(Capability::DeeperCalls) &&
      none_of(Calls, IsOwn))
    Frames = 0;
  if (Frames >= getMostFrames())
    return Refuse(Fault::CallDepth,
                  formatv("'{0}' is called more than {1} frames deep", Name,
                          getMostFrames()));
  // Each depth is tried once, or a graph of calls would be walked as a tree.
  if (!CheckedChains.insert({Function, Depth, Frames}).second)
    return true;
  for (auto [Site, Next] : Facts.Callees[Function]) {
    if (IsAsync[Next] && isWideLoad(Code.Code[Site]))
      continue;
    Calls.push_back(Site);
    if (!checkChain(Next, Depth, Frames + 1, HasTailCalls, Calls))
      return false;
    Calls.pop_back();
  }
  return true;
}

bool Walker::checkStackDepth() {
  // Any path may have made a frame as deep as it is.
  Now.RestsOnLoader = Result.ReadsSettings && Options.AnySettingsWillDo;
  bool HasTailCalls = is_contained(Facts.HasTailCall, true);
  SmallVector<unsigned> Calls;
  for (unsigned Function = 0; Function < Code.Functions.size(); ++Function)
    if ((!Function || IsAsync[Function]) &&
        !checkChain(Function, 0, 0, HasTailCalls, Calls))
      return false;
  return true;
}
