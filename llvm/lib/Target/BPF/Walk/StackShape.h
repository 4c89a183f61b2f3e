//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which bytes of the frame the verifier holds to be spills or zeros. A
// checkpoint that has such bytes in a slot that is read later covers only
// states that have the same, whatever their values.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_STACKSHAPE_H
#define LLVM_LIB_TARGET_BPF_WALK_STACKSHAPE_H

#include <array>
#include <cstdint>

namespace llvm::bpf {

/// A bit for each slot, from the frame pointer down.
using SlotSet = uint64_t;

/// Offsets are from the frame pointer. Bytes outside the usual frame are
/// ignored.
class StackShape {
public:
  static SlotSet getSlots(int64_t Offset, int64_t Bytes);

  void store(int64_t Offset, unsigned Bytes, bool IsZero);
  /// After a helper has had the bytes, nothing is known of them.
  void scrub(int64_t Offset, int64_t Bytes);
  bool covers(const StackShape &Other, SlotSet Live) const;

  /// The slots that have been written whole since the last checkpoint.
  SlotSet Written = 0;

private:
  /// A bit for each byte.
  struct Slot {
    uint8_t Spill = 0, Zero = 0;
  };
  static constexpr int NumSlots = 64;

  std::array<Slot, NumSlots> Slots;
  /// Those that may have either kind of byte.
  SlotSet Tracked = 0;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_STACKSHAPE_H
