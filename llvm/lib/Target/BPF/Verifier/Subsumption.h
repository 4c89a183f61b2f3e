//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whether a state that was walked stands for another.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_SUBSUMPTION_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_SUBSUMPTION_H

#include "Verifier/State.h"

namespace llvm::bpf::model {

enum class Strictness : uint8_t {
  /// Only what was read later counts, and only precise numbers.
  WhatMatters,
  /// In a loop that is still being walked, it is not yet known what matters.
  Within,
  Equal,
};

/// A register of a frame, or from FramePointer on, a slot.
struct Location {
  uint8_t Frame = 0, Index = 0;
};

class Subsumption {
public:
  Subsumption(KernelVersion Kernel, const Marks &Reads, const Marks &Precision)
      : Kernel(Kernel), Reads(Reads), Precision(Precision) {}

  /// Looks first at \p Suspect, and leaves there the place that differs. Most
  /// states at an instruction differ in the same one.
  bool covers(const State &Old, const State &New, Strictness How,
              Location &Suspect);
  /// Whether they are the same but for the numbering of their ids.
  bool areEqual(const Value &Old, const Value &New);

private:
  bool matchIds(uint32_t Old, uint32_t New);
  bool matchScalarIds(const Value &Old, const Value &New);
  bool matchPointerIds(const Value &Old, const Value &New);
  bool coversOffsets(const Value &Old, const Value &New) const;
  bool coversPacket(const Value &Old, const Value &New);
  bool matchExactly(const Value &Old, const Value &New);
  bool covers(const Value &Old, const Value &New);
  bool covers(const StackSlot &Old, const StackSlot &New);
  bool covers(const Frame &Old, const Frame &New, unsigned Index);
  bool coversResources(const State &Old, const State &New);
  bool coversSettings(const State &Old, const State &New);
  /// Whether a place must hold the same kind of thing, even if that is nothing.
  bool comparesKinds(Capability KnowsReads) const {
    return Mode == Strictness::Equal ||
           (Mode == Strictness::Within && !Kernel.has(KnowsReads));
  }
  bool matters(const Value &Old) const {
    return Mode != Strictness::WhatMatters || Reads.isSet(Old.Read);
  }

  const KernelVersion Kernel;
  const Marks &Reads, &Precision;
  Strictness Mode = Strictness::WhatMatters;
  SmallVector<std::pair<uint32_t, uint32_t>, 16> Ids;
  uint32_t NextUnusedId = 0;
};

/// Whether both are in the same chain of calls.
bool haveSameCallers(const State &A, const State &B);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_SUBSUMPTION_H
