//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the verifier's walk through a function.
//
// The verifier follows the fall-through first, and stops a later path at a
// checkpoint of an earlier one that covers it in every value that the earlier
// one went on to need. It may make a checkpoint at a branch, at the target of a
// jump and after a call, but does so only if it has seen two jumps and eight
// instructions since its last. So the layout decides how often it walks the
// code behind a join.
//
// If the outline has no values, every checkpoint matches and no loop is
// repeated. The model only guides a choice: nothing is wrong where it errs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_VERIFIERWALK_H
#define LLVM_LIB_TARGET_BPF_WALK_VERIFIERWALK_H

#include "Walk/Arrangement.h"
#include "Walk/Knowledge.h"

namespace llvm::bpf {

class VerifierWalk {
public:
  explicit VerifierWalk(const Outline &Function)
      : Function(Function), Now(Function) {}

  /// The instructions that the verifier processes. Gives up at \p Most.
  unsigned count(const Arrangement &Layout, unsigned Most);

  /// For each block, the instructions that might be saved by another layout of
  /// it: those of the paths that would have stopped, had there been a
  /// checkpoint at a join, or had they come first.
  SmallVector<unsigned, 0> findWaste(const Arrangement &Layout, unsigned Most);

private:
  static constexpr int NoCheckpoint = -1;

  struct Tally {
    unsigned Instructions = 0, Jumps = 0;
  };
  /// The last few blocks of a path, the latest first.
  struct Trail {
    std::array<int, 3> Blocks = {Outline::NoBlock, Outline::NoBlock,
                                 Outline::NoBlock};
    void add(int Block) { Blocks = {Block, Blocks[0], Blocks[1]}; }
  };
  /// A branch whose second arm the path has taken.
  struct Turn {
    int Block;
    unsigned Time;
  };
  struct Checkpoint {
    /// The one made before it at the same instruction.
    int Older;
    /// Its index in `Ancestors`.
    unsigned Depth;
    /// Where its places start in `Saved`.
    unsigned FirstSaved;
    StackShape Shape;
    PlaceSet Needed = 0;
    SlotSet Read = 0;
    unsigned Hits = 0, Misses = 0;
    /// The instructions that were processed before it.
    unsigned Time = 0;
    /// The blocks whose layout decided whether the verifier makes it.
    Trail Before = {};
    /// The blocks that are to blame for all that follows it.
    Trail Culprits = {};
  };
  /// Where a path starts.
  struct Fork {
    int Block;
    unsigned Stretch, Depth, NumTurns, Time;
    Trail Before;
    StackShape Shape;
    /// The stretch whose live places are waiting.
    unsigned Origin;
    /// If that is a test, the outcome that leads here.
    std::optional<bool> Outcome = std::nullopt;
  };

  void resume(const Fork &Next);
  void follow(const Fork &Start, const Arrangement &Layout, unsigned Most);
  bool runBody(int Number, unsigned First, bool &MayStop);
  bool mustJump(unsigned Jump, bool JumpsIf, int Block, unsigned Stretch);
  void countJump() {
    ++Seen.Instructions;
    ++Seen.Jumps;
  }
  Fork &fork(int Block, unsigned Stretch, unsigned Origin);
  void save(unsigned Stretch, SmallVectorImpl<Known> &Store);
  bool isPruned(unsigned Stretch);
  bool isAncestor(int Index) const {
    unsigned Depth = Checkpoints[Index].Depth;
    return Depth < Ancestors.size() && Ancestors[Depth] == Index;
  }
  bool covers(int Index, unsigned Stretch, bool IsReversed = false);
  bool matches(int Index, unsigned Stretch);
  Checkpoint &addCheckpoint(int &Newest, unsigned Stretch);
  Trail findCulprits(unsigned Stretch);
  void leaveAncestors(unsigned Depth);
  void markNeeded(PlaceSet Needed);
  void markRead(SlotSet Read);

  const Outline &Function;
  Knowledge Now;
  Tally Seen, AtLastCheckpoint;

  SmallVector<Checkpoint, 0> Checkpoints;
  /// The live places of each checkpoint in turn.
  SmallVector<Known, 0> Saved;
  /// For each stretch.
  SmallVector<int, 0> Newest, NewestMissed;
  /// The checkpoints on the current path.
  SmallVector<int, 0> Ancestors;

  Trail Recent;
  SmallVector<Turn, 0> Turns;
  /// Empty unless it is asked for.
  SmallVector<unsigned, 0> Waste;

  SmallVector<Fork, 0> Forks;
  /// The live places of each fork in turn.
  SmallVector<Known, 0> Waiting;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_VERIFIERWALK_H
