//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Changes the layout, a branch or a join at a time, for as long as the model of
// the verifier says that it then has less to do.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Limits.h"
#include "MachinePasses/Passes.h"
#include "Support/Remedies.h"
#include "Walk/VerifierWalk.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"
#include <cmath>

using namespace llvm;
using namespace llvm::bpf;

static constexpr int NoBlock = Outline::NoBlock;

namespace {

class Search {
public:
  Search(const Outline &Function, const Arrangement &Start,
         const llvm::Function &Source);

  /// Returns nothing if one walk takes too much of the budget.
  std::optional<Arrangement> run();

private:
  bool consider(const Arrangement &Trial);
  bool tryOtherPrevious(int Join);
  bool tryExchange(int Block);
  bool tryIdleJump(int Block);
  void followWaste();
  void sweep();

  const Outline &Function;
  const bool MayGrow, MayExchange, IsThorough;
  VerifierWalk Walk;
  Arrangement Best;
  /// What the walk through the best arrangement takes.
  unsigned Least = 0;
  /// Instructions that may still be walked.
  int64_t Budget;
};

} // namespace

static int64_t getBudget(const Outline &Function) {
  constexpr int64_t PerSlot = 300, Most = 300000;
  return Function.HasValues ? std::min(PerSlot * Function.Slots, Most) : Most;
}

// The order of arms matters through what is known, and the model does not know
// what the callers of a static function bring.
Search::Search(const Outline &Function, const Arrangement &Start,
               const llvm::Function &Source)
    : Function(Function), MayGrow(!Source.hasOptSize()),
      MayExchange(Function.HasValues && !Source.hasLocalLinkage()),
      IsThorough(needs(Source, Remedy::SearchLonger)), Walk(Function),
      Best(Start), Budget(getBudget(Function)) {}

bool Search::consider(const Arrangement &Trial) {
  // One percent more code must save this many percent of the walk: more, where
  // the model knows less.
  double PriceOfGrowth = MayExchange && !Function.EntersCallees ? 2 : 4;
  double Growth = double(Trial.getSlots()) / Best.getSlots() - 1;
  if (Budget <= 0 || (Growth > 0 && !MayGrow))
    return false;
  unsigned Most = std::ceil(Least * std::max(0.0, 1 - PriceOfGrowth * Growth));
  unsigned Count = Walk.count(Trial, Most);
  Budget -= Count + static_cast<int64_t>(Function.Blocks.size());
  if (Count == Most)
    return false;
  Best = Trial;
  Least = Count;
  return true;
}

bool Search::tryOtherPrevious(int Join) {
  bool Changed = false;
  for (int Pred : Function.Blocks[Join].Predecessors)
    if (Best.getFirst(Pred) == Join && !Best.fallsThrough(Pred) && Budget > 0) {
      Arrangement Trial = Best;
      Changed |= Trial.link(Pred) && consider(Trial);
    }
  return Changed;
}

bool Search::tryExchange(int Block) {
  if (!MayExchange || !Function.Blocks[Block].IsInvertible)
    return false;
  int Left = Best.getFirst(Block);
  Arrangement Trial = Best;
  Trial.invert(Block);
  if (Trial.getPrevious(Trial.getFirst(Block)) == NoBlock)
    Trial.link(Block);
  if (Trial.getPrevious(Left) == NoBlock)
    for (int Pred : Function.Blocks[Left].Predecessors)
      if (Trial.getFirst(Pred) == Left && Trial.link(Pred))
        break;
  if (consider(Trial))
    return true;
  if (!Trial.fallsThrough(Block))
    return Trial.link(Block) && consider(Trial);
  // The join of the arms may now be better reached from the other one.
  int Join = Trial.getFirst(Trial.getFirst(Block));
  if (Join == NoBlock)
    return false;
  for (int Pred : Function.Blocks[Join].Predecessors)
    if (Trial.getFirst(Pred) == Join && !Trial.fallsThrough(Pred))
      return Trial.link(Pred) && consider(Trial);
  return false;
}

/// A `goto` to the next instruction counts as a jump, and is a place for a
/// checkpoint. The kernel removes it once it has verified the program.
bool Search::tryIdleJump(int Block) {
  if (Best.getPrevious(Block) == NoBlock)
    return false;
  Arrangement Trial = Best;
  Trial.separate(Block);
  return consider(Trial);
}

/// Tries first the blocks that are to blame for most, since the budget of a
/// large function reaches only a few.
void Search::followWaste() {
  // Below this, a trial seldom saves enough to be worth its walk.
  unsigned LeastWaste = Function.HasValues ? Function.Slots / 64 : 0;
  BitVector Failed(Function.Blocks.size());
  for (bool Changed = true; std::exchange(Changed, false) && Budget > 0;) {
    SmallVector<unsigned, 0> Waste = Walk.findWaste(Best, Least + 1);
    Budget -= Least;
    SmallVector<int, 0> Ranked = Function.InOrder;
    erase_if(Ranked, [&](int Block) {
      return Waste[Block] <= LeastWaste || Failed[Block];
    });
    sort(Ranked, [&](int A, int B) {
      return std::pair(Waste[B], A) < std::pair(Waste[A], B);
    });
    // After a large gain, the ranking is out of date.
    unsigned Outdated = Least - Least / 10;
    for (int Block : Ranked) {
      if (Budget <= 0 || Least < Outdated)
        break;
      Failed[Block] = !tryOtherPrevious(Block) && !tryExchange(Block) &&
                      !tryIdleJump(Block);
      Changed |= !Failed[Block];
    }
  }
}

void Search::sweep() {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (int Block : Function.InOrder) {
      if (Budget <= 0)
        return;
      Changed |= tryOtherPrevious(Block);
      Changed |= tryExchange(Block);
      Changed |= tryIdleJump(Block);
    }
}

std::optional<Arrangement> Search::run() {
  constexpr unsigned FewestWalks = 8, LongestSwept = 512;
  if (IsThorough && Function.HasValues) {
    constexpr int64_t Walks = 32, Most = 8 * MaxInstructions;
    Budget =
        std::clamp(Walks * Walk.count(Best, MaxInstructions), Budget, Most);
  }
  Least = Walk.count(Best, Budget / FewestWalks);
  if (Least == Budget / FewestWalks)
    return std::nullopt;
  followWaste();
  if (Least < LongestSwept || !Function.HasValues)
    sweep();
  return Best;
}

/// The verifier makes few checkpoints where its path has been in an earlier
/// round. So it may pay to leave the long arms of a loop for later, or its next
/// round or its exit, though no single exchange shows it.
static void tryShortRounds(const Outline &Function, ArrayRef<unsigned> Depths,
                           Arrangement &Best) {
  VerifierWalk Walk(Function);
  std::optional<unsigned> Most;
  for (auto Change :
       {&Arrangement::shortenRounds, &Arrangement::leaveLoopsFirst,
        &Arrangement::repeatLoopsFirst}) {
    Arrangement Trial = Best;
    if (!(Trial.*Change)(Depths))
      continue;
    // The estimate may err, and the search would save something too.
    if (!Most)
      Most = Walk.count(Best, MaxInstructions) / 4 * 3;
    if (unsigned Count = Walk.count(Trial, *Most); Count != Most) {
      Best = Trial;
      Most = Count / 4 * 3;
    }
  }
}

/// The loops around each block, or nothing if there are none.
static SmallVector<unsigned> getLoopDepths(MachineFunction &MF) {
  MachineCycleInfo Loops;
  Loops.compute(MF);
  if (Loops.toplevel_cycles().empty())
    return {};
  return SmallVector<unsigned>(map_range(
      MF, [&](MachineBasicBlock &MBB) { return Loops.getCycleDepth(&MBB); }));
}

bool bpf::steerCheckpoints(MachineFunction &MF) {
  // Beyond this, the budget reaches too few of the choices to matter.
  constexpr unsigned MostBlocks = 1000;
  if (MF.size() < 3)
    return false;
  MF.RenumberBlocks();
  const Function &Source = MF.getFunction();
  SmallVector<unsigned> Depths;
  if (!Source.hasLocalLinkage())
    Depths = getLoopDepths(MF);
  if (Depths.empty() && MF.size() > MostBlocks)
    return false;

  Outline Function(MF);
  Arrangement Layout(Function);
  if (!Depths.empty())
    tryShortRounds(Function, Depths, Layout);
  if (MF.size() <= MostBlocks) {
    std::optional<Arrangement> Best;
    if (!needs(Source, Remedy::IgnoreValues))
      Best = Search(Function, Layout, Source).run();
    if (!Best) {
      Function.dropValues();
      Best = Search(Function, Layout, Source).run();
    }
    Layout = Best.value_or(Layout);
  }
  Layout.applyTo(MF);
  return true;
}
