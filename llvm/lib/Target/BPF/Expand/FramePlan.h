//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Works out which variables of a function can share their place in its frame.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_FRAMEPLAN_H
#define LLVM_LIB_TARGET_BPF_EXPAND_FRAMEPLAN_H

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AllocaInst;
class CallBase;
class Function;
class Instruction;

namespace bpf {

class FramePlan {
public:
  /// How long a variable is taken to need its place.
  enum class Lifetime {
    /// As long as its scope lasts. The code generator does this by itself.
    Scope,
    /// From its first use to its last, where all its uses can be found.
    Uses
  };

  FramePlan(Function &F, Lifetime Rule);

  /// The bytes that the variables of \p F take if none shares its place.
  static uint64_t getUnsharedSize(const Function &F);
  /// The bytes that the variables take by this plan.
  uint64_t getSize() const { return Size; }
  /// The bytes that are in use during \p Call, a call of a defined function.
  uint64_t getSizeDuring(const CallBase &Call) const {
    return SizeDuringCall.lookup(&Call);
  }

  /// Merges the variables that share a place. The plan is then out of date.
  void apply();

private:
  struct Variable {
    AllocaInst *Slot;
    uint64_t Size;
    /// The variables that must not overlap this one.
    BitVector Conflicts = {};
    /// The variable in whose place this one lies, which may be itself.
    unsigned Host = 0;
    uint64_t Offset = 0;
  };

  /// What an instruction does to a variable.
  struct Event {
    unsigned Index;
    /// Its memory is in use here.
    bool Touches;
    /// What it held before does not matter.
    bool Discards;
  };

  void findEvents(unsigned Index, Lifetime Rule);
  void findConflicts();
  bool placeInside(unsigned Index, unsigned Host);

  Function &F;
  /// Largest first.
  SmallVector<Variable> Variables;
  DenseMap<const Instruction *, SmallVector<Event, 1>> Events;
  /// Variables that may be in use wherever they may hold something.
  BitVector Untracked;
  /// Those among them whose scope is the whole function.
  BitVector Permanent;
  DenseMap<const CallBase *, uint64_t> SizeDuringCall;
  uint64_t Size = 0;
};

/// What a frame that has not been compiled yet may well spill.
inline constexpr int64_t LikelySpills = 48;

/// What the verifier will count for the variables of \p F and \p Spills bytes.
uint64_t estimateFrame(Function &F, uint64_t Spills);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_FRAMEPLAN_H
