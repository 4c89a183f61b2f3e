//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the verifier's walk through a function.
//
// The verifier follows the fall-through first, and stops a later path where it
// meets a checkpoint of an earlier one. It may make a checkpoint at a branch,
// at the target of a jump and after a call, but does so only if it has seen two
// jumps and eight instructions since its last. So the layout decides whether a
// join gets one, or every path walks again through the code behind it.
//
// The model takes every checkpoint to match, and goes round no loop.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_VERIFIERWALK_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_VERIFIERWALK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace llvm::bpf {

/// Blocks go by their numbers.
class VerifierWalk {
public:
  static constexpr int None = -1;

  explicit VerifierWalk(MachineFunction &MF);

  /// Where a block goes on to unless it branches.
  int getFirstSuccessor(int Number) const { return Blocks[Number].First; }

  /// The instructions that the verifier processes if each block is reached
  /// without a jump from the one that \p FallsFrom gives.
  unsigned count(ArrayRef<int> FallsFrom);

private:
  /// Instructions up to a call, which is one of them, or to the block's jumps.
  struct Stretch {
    unsigned Instructions = 0, Jumps = 0;
    /// The last walk to make a checkpoint before it.
    unsigned CheckpointOf = 0;
  };
  struct Block {
    /// The last one stands for the jumps.
    SmallVector<Stretch, 3> Stretches;
    /// The place in reverse post-order.
    unsigned Order = 0;
    unsigned Predecessors = 0;
    int First = None, Taken = None;
  };

  void follow(int Number, ArrayRef<int> FallsFrom);
  bool meetsCheckpoint(Stretch &Next);

  SmallVector<Block, 0> Blocks;
  SmallVector<int> Pending;
  unsigned Walk = 0;
  Stretch Seen, AtLastCheckpoint;
};

} // namespace llvm::bpf

#endif
