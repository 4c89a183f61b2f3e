//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which registers and slots may point into a frame, and where, as the newest
// kernels work that out before the walk.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_STACKPOINTERS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_STACKPOINTERS_H

#include "Kernel/Limits.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>

namespace llvm::bpf::model {

struct StackPointer {
  /// Bit 0 is for the function's own frame, bit 1 for its caller's, and so on.
  /// Without any, it is no pointer to the stack.
  uint8_t Frames = 0;
  /// It may be in several frames, or nothing is known of where it came from.
  bool IsVague = false;
  /// Without any, it may be anywhere in the frame.
  uint8_t NumOffsets = 0;
  /// In rising order.
  std::array<int16_t, 4> Offsets = {};

  explicit operator bool() const { return Frames; }
  ArrayRef<int16_t> getOffsets() const { return {Offsets.data(), NumOffsets}; }
  StackPointer anywhere() const { return {Frames, IsVague}; }
  StackPointer plus(int64_t Amount) const;
  /// Returns whether that has changed it.
  bool merge(const StackPointer &Other);
};

class SpilledPointers {
public:
  static constexpr unsigned NumSlots = MaxStackSize / SlotSize;

  /// \p AllFrames are those that the function may reach.
  StackPointer load(const StackPointer &Address, uint8_t AllFrames) const;
  void store(const StackPointer &Address, const StackPointer &Data);
  bool merge(const SpilledPointers &Other);

private:
  bool merge(unsigned Index, const StackPointer &Other);

  /// A bit for each slot that holds one.
  uint64_t Held = 0;
  std::array<StackPointer, NumSlots> Slots;
};

struct StackPointers {
  std::array<StackPointer, NumRegisters> Registers;
  SpilledPointers Spills;

  bool merge(const StackPointers &Other);
  /// \p Callers has the spills of each at its call, the nearest first.
  void step(Slot I, ArrayRef<const SpilledPointers *> Callers);

private:
  StackPointer calculate(Slot I) const;
  StackPointer load(const StackPointer &Address,
                    ArrayRef<const SpilledPointers *> Callers) const;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_STACKPOINTERS_H
