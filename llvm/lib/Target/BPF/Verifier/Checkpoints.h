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

#include "Verifier/Flow.h"
#include "Verifier/Subsumption.h"
#include <deque>
#include <map>
#include <memory>

namespace llvm::bpf::model {

/// The time for which the walk is in one loop, under one chain of calls.
struct LoopVisit {
  /// The first checkpoint in it. The visit ends with that one's last path.
  const Checkpoint *Entry = nullptr;
  /// Whether a path was pruned by a state whose marks were not final.
  bool HasComeRound = false;
  /// If a later path sets the first of these marks, it sets the second too.
  struct Debt {
    Marks *In;
    Marks::Mark From, To;
  };
  std::vector<Debt> Debts;
};

struct Checkpoint {
  /// Null once it has been dropped.
  std::unique_ptr<State> Saved;
  Checkpoint *Parent = nullptr;
  /// The head of a loop that it lies in. While that has open paths, the marks
  /// here are not final.
  Checkpoint *LoopHead = nullptr;
  /// What newer kernels have in place of that.
  LoopVisit *Loop = nullptr;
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
        Comparer(Kernel, Reads, Precision), LastInstructions(Instructions),
        LastJumps(Jumps) {}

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

  /// For where a kernel cannot follow numbers back: if the bounds of any
  /// matter, so do those of every number on the path.
  void loseTrack(State &Now);

  /// The same for one value.
  void loseTrack(const State &Now, Value &V) {
    if (Now.Parent)
      V.Precise = Precision.join(V.Precise, Now.Parent->AllPrecise);
  }

  Marks Reads, Precision;

private:
  struct List {
    /// The newest is the last.
    SmallVector<Checkpoint *, 4> Points;
    Location Suspect;
  };
  List &getList(const State &Now, unsigned At);
  bool closesLoop(const State &Old, const State &Now, Location &Suspect);
  bool repeatsForever(const State &Old, const State &Now, Location &Suspect);
  bool isInOpenLoop(Checkpoint &Old) const;
  LoopVisit *findLoop(const State &Now);
  void inheritMarks(const State &Old, State &Now, LoopVisit *Loop);
  void prune(Checkpoint &Old, State &Now, bool IsInOpenLoop);
  void renewMarks(State &Now, Checkpoint &New);
  void add(State &Now, SmallVectorImpl<Checkpoint *> &Others);

  const Program &Code;
  const KernelVersion Kernel;
  const Flow &Facts;
  Subsumption Comparer;
  std::deque<Checkpoint> All;
  /// The memory of dropped states, which is likely to be in the cache.
  std::vector<std::unique_ptr<State>> Spare;
  /// By call site and slot.
  DenseMap<uint64_t, List> Lists;
  /// By the call sites that lead to a loop, and then its component.
  std::map<SmallVector<unsigned>, LoopVisit> Loops;
  /// The walk's counts at the newest.
  unsigned LastInstructions, LastJumps;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_CHECKPOINTS_H
