//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The states that the verifier remembers, and the rules by which it adds,
// consults and drops them. Its count of instructions depends on little else.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_CHECKPOINTS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_CHECKPOINTS_H

#include "Verifier/Subsumption.h"
#include <deque>
#include <memory>

namespace llvm::bpf::model {

struct Checkpoint {
  /// Null once it has been dropped.
  std::unique_ptr<State> Saved;
  Checkpoint *Parent = nullptr;
  /// The head of a loop that it lies in. While that has open paths, the marks
  /// here are not final.
  Checkpoint *LoopHead = nullptr;
  /// The paths and checkpoints that come straight from it and have not ended.
  unsigned OpenPaths = 1;
  unsigned Depth = 0;
  unsigned Hits = 0, Misses = 0;
  /// Setting this makes every number precise, here and in all before.
  Marks::Mark AllPrecise = 0;
};

class Checkpoints {
public:
  Checkpoints(const Program &Code, KernelVersion Kernel, const Flow &Facts,
              unsigned Instructions, unsigned Jumps)
      : Code(Code), Kernel(Kernel), Facts(Facts),
        Comparer(Kernel, Facts, Reads, Precision),
        LastInstructions(Instructions), LastJumps(Jumps) {}

  /// These carry over from one global function to the next.
  std::pair<unsigned, unsigned> getCountsAtNewest() const {
    return {LastInstructions, LastJumps};
  }

  enum Outcome : uint8_t { GoOn, Pruned, EndlessLoop };
  /// At a prune point. The counts are those of the whole walk.
  Outcome visit(State &Now, unsigned Instructions, unsigned Jumps);

  static void fork(const State &Now) {
    if (Now.Parent)
      ++Now.Parent->OpenPaths;
  }
  void endPath(const State &Now);

  /// Forgets the numbers that have changed since the last round of the loop at
  /// \p At, if their bounds have not mattered. That round's checkpoint is less
  /// deep than \p Below.
  void widen(State &Next, unsigned At, unsigned Below);

  /// For where an old kernel cannot follow \p V back: if its bounds matter, so
  /// do those of every number on the path.
  void loseTrack(const State &Now, Value &V) {
    if (V.isScalar() && Now.Parent)
      V.Precise = Precision.join(V.Precise, Now.Parent->AllPrecise);
  }

  Marks Reads, Precision;

private:
  using List = SmallVector<Checkpoint *, 4>;
  List &getList(const State &Now, unsigned At);
  bool closesLoop(const State &Old, const State &Now);
  bool repeatsForever(const State &Old, const State &Now);
  void inheritMarks(const State &Old, State &Now);
  void add(State &Now, List &Others);

  const Program &Code;
  const KernelVersion Kernel;
  const Flow &Facts;
  Subsumption Comparer;
  std::deque<Checkpoint> All;
  /// The memory of dropped states, which is likely to be in the cache.
  std::vector<std::unique_ptr<State>> Spare;
  /// By slot and call site. The newest is the last.
  DenseMap<std::pair<unsigned, unsigned>, List> Lists;
  /// The walk's counts at the newest.
  unsigned LastInstructions, LastJumps;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_CHECKPOINTS_H
