//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All that the verifier knows at one point of one path.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_STATE_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_STATE_H

#include "Verifier/Value.h"
#include "llvm/ADT/bit.h"
#include <array>

namespace llvm::bpf::model {

enum class StackByte : uint8_t {
  Unset,
  Misc,
  Zero,
  Spill,
  /// Of a dynptr, an iterator or saved interrupt flags.
  Reserved,
};

struct StackSlot {
  /// What is spilled or kept here. Its marks are the slot's in any case.
  Value Held;
  /// By rising address. A spill starts at the first.
  std::array<StackByte, SlotSize> Bytes = {};

  uint64_t getBytes() const { return bit_cast<uint64_t>(Bytes); }
  /// Whether all bytes are Unset or Misc.
  bool isUnknown() const { return !(getBytes() & 0xfefefefefefefefe); }
  bool isSpill() const { return Bytes[0] == StackByte::Spill; }
  bool isReserved() const { return Bytes[0] == StackByte::Reserved; }
  bool holds(ValueKind Kind) const { return isReserved() && Held.is(Kind); }
  unsigned getSpillSize() const {
    return std::count(Bytes.begin(), Bytes.end(), StackByte::Spill);
  }

  /// Leaves bytes of which only this is known: that they were written.
  void scrub() {
    for (StackByte &Byte : Bytes)
      if (Byte != StackByte::Unset)
        Byte = StackByte::Misc;
    forget();
  }
  void forget() {
    Marks::Mark Precise = Held.Precise;
    Held.become({});
    Held.Precise = Precise;
  }
};

struct Frame {
  enum Role : uint8_t {
    Plain,
    /// A helper calls it before it returns.
    Callback,
    /// A timer or a work queue calls it later.
    AsyncCallback,
    ExceptionCallback,
  };

  std::array<Value, NumRegisters> Registers;
  /// The first is the eight bytes below the frame pointer.
  std::vector<StackSlot> Stack;
  unsigned Function = 0;
  /// The slot of the call that made the frame.
  static constexpr unsigned NoCallSite = 1 << 30;
  unsigned CallSite = NoCallSite;
  /// How often the callback of this frame's current call has been walked.
  unsigned CallbackRounds = 0;
  /// How many async callbacks have led to this one.
  unsigned AsyncDepth = 0;
  Role Is = Plain;

  /// The slot that has the byte at \p Offset from the frame pointer.
  static unsigned getSlotIndex(int64_t Offset) {
    return (-Offset - 1) / SlotSize;
  }
  StackSlot &getSlot(int64_t Offset) { return Stack[getSlotIndex(Offset)]; }
  StackByte &getByte(int64_t Offset) {
    return getSlot(Offset).Bytes[Offset & (SlotSize - 1)];
  }
};

/// Something that must be given back before the program exits.
struct Acquired {
  uint32_t Id;
  /// The slot of the call.
  unsigned At;
};

struct HeldLock {
  /// Those of the pointer to it.
  uint32_t Target, Id;
  unsigned At;
};

/// A constant that only the loader knows. Comparisons narrow it for the rest of
/// the path, as they do a spilled number.
struct Setting {
  uint64_t Key;
  /// The value in the object, and the greatest that fits.
  uint64_t Default, Largest;
  Value Known;
  /// It has its default on every path, whether that has read it or not.
  bool IsAssumed;
};

struct Checkpoint;

struct State {
  /// The current one is the last.
  std::vector<Frame> Frames;
  SmallVector<Acquired, 2> References;
  SmallVector<HeldLock, 1> Locks;
  std::vector<Setting> Settings;
  unsigned RcuLocks = 0, PreemptionLocks = 0, IrqLocks = 0;
  bool IsSleepable = false;
  unsigned MayGotoRounds = 0;

  /// The slot of the next instruction.
  unsigned At = 0;
  /// The latest on the path.
  Checkpoint *Parent = nullptr;
  /// The jumps and spills since then that the kernel would have noted.
  unsigned HistoryLength = 0;
  /// The latest stretch of the path, in the walker's list.
  unsigned Stretch = 0;
  /// For a state that waits: the instructions on its path.
  unsigned TrailLength = 0;
  /// Whether the path exists only for some of what a loader may set.
  bool RestsOnLoader = false;

  Frame &top() { return Frames.back(); }
  const Frame &top() const { return Frames.back(); }

  /// Visits each register, each slot that holds a value, and each setting.
  template <typename Visitor> void forEachValue(Visitor Visit) {
    for (Frame &F : Frames) {
      for (Value &V : F.Registers)
        Visit(V);
      for (StackSlot &S : F.Stack)
        if (S.isSpill())
          Visit(S.Held);
    }
    for (Setting &S : Settings)
      Visit(S.Known);
  }
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_STATE_H
