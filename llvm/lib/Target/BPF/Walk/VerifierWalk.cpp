//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the verifier's walk through a function.
//
//===----------------------------------------------------------------------===//

#include "Walk/VerifierWalk.h"
#include "Kernel/Limits.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr int NoBlock = Outline::NoBlock;

template <typename Callback> static void forEach(PlaceSet Set, Callback Visit) {
  for (; Set; Set &= Set - 1)
    Visit(countr_zero(Set));
}

/// \p Needed is as of the last checkpoint, and is traced back from there.
void VerifierWalk::markNeeded(PlaceSet Needed) {
  for (int Index : reverse(Ancestors)) {
    PlaceSet New = Needed & ~Checkpoints[Index].Needed;
    if (!New)
      return;
    Checkpoints[Index].Needed |= New;
    Needed = 0;
    const Known *Places = &Saved[Checkpoints[Index].FirstSaved];
    forEach(New, [&](int P) { Needed |= Places[P].Origins; });
  }
}

void VerifierWalk::markRead(SlotSet Read) {
  for (int Index : reverse(Ancestors)) {
    Checkpoint &C = Checkpoints[Index];
    if (!(Read &= ~C.Read))
      return;
    C.Read |= Read;
    Read &= ~C.Shape.Written;
  }
}

/// Whether the checkpoint covers the current state, or is covered by it.
bool VerifierWalk::covers(int Index, unsigned Stretch, bool IsReversed) {
  const Checkpoint &C = Checkpoints[Index];
  ArrayRef<Place> Live = Function.Stretches[Stretch].Live;
  for (PlaceSet Rest = C.Needed; Rest; Rest &= Rest - 1) {
    int P = countr_zero(Rest);
    const Known &Old = Saved[C.FirstSaved + P], &New = Now.getPlaces()[Live[P]];
    if (!(IsReversed ? New.covers(Old) : Old.covers(New)))
      return false;
  }
  return IsReversed ? Now.getShape().covers(C.Shape, C.Read)
                    : C.Shape.covers(Now.getShape(), C.Read);
}

bool VerifierWalk::matches(int Index, unsigned Stretch) {
  if (!covers(Index, Stretch))
    return false;
  const Checkpoint &C = Checkpoints[Index];
  PlaceSet Origins = 0;
  ArrayRef<Place> Live = Function.Stretches[Stretch].Live;
  forEach(C.Needed,
          [&](int P) { Origins |= Now.getPlaces()[Live[P]].Origins; });
  markNeeded(Origins);
  markRead(C.Read & ~Now.getShape().Written);
  return true;
}

void VerifierWalk::save(unsigned Stretch, SmallVectorImpl<Known> &Store) {
  const Known *Places = Now.getPlaces().data();
  append_range(Store, map_range(Function.Stretches[Stretch].Live,
                                [Places](Place P) { return Places[P]; }));
}

VerifierWalk::Checkpoint &VerifierWalk::addCheckpoint(int &Newest,
                                                      unsigned Stretch) {
  int Index = Checkpoints.size();
  Checkpoints.push_back({std::exchange(Newest, Index),
                         unsigned(Ancestors.size()), unsigned(Saved.size()),
                         Now.getShape()});
  Now.getShape().Written = 0;
  Ancestors.push_back(Index);
  save(Stretch, Saved);
  PlaceSet Origin = 1;
  for (Place P : Function.Stretches[Stretch].Live)
    Now.getPlaces()[P].Origins = std::exchange(Origin, Origin << 1);
  Checkpoints.back().Time = Seen.Instructions;
  return Checkpoints.back();
}

/// For a path that goes on at \p Stretch.
VerifierWalk::Trail VerifierWalk::findCulprits(unsigned Stretch) {
  constexpr unsigned MostLookedAt = 8;
  auto FindEarlier = [&](int Index, bool IsReversed) -> const Checkpoint * {
    for (unsigned N = 0; N != MostLookedAt && Index != NoCheckpoint;
         ++N, Index = Checkpoints[Index].Older)
      if (!isAncestor(Index) && covers(Index, Stretch, IsReversed))
        return &Checkpoints[Index];
    return nullptr;
  };
  if (const Checkpoint *Missed = FindEarlier(NewestMissed[Stretch], false))
    return Missed->Before;
  Trail Culprits;
  const Checkpoint *Narrower = FindEarlier(Newest[Stretch], true);
  if (Narrower || (Narrower = FindEarlier(NewestMissed[Stretch], true)))
    // The branch at which the two paths parted.
    if (auto *After = partition_point(
            Turns, [&](Turn T) { return T.Time <= Narrower->Time; });
        After != Turns.begin())
      Culprits.add(After[-1].Block);
  return Culprits;
}

void VerifierWalk::leaveAncestors(unsigned Depth) {
  if (!Waste.empty())
    for (int Index : drop_begin(Ancestors, Depth))
      for (auto [Age, Block] : enumerate(Checkpoints[Index].Culprits.Blocks))
        if (Block != NoBlock)
          Waste[Block] += (Seen.Instructions - Checkpoints[Index].Time) >> Age;
  Ancestors.truncate(Depth);
}

bool VerifierWalk::isPruned(unsigned Stretch) {
  auto HasSeen = [&](Tally Least) {
    // The verifier counts an instruction before it looks for a checkpoint.
    return std::pair(Seen.Instructions + 1 - AtLastCheckpoint.Instructions >=
                         Least.Instructions,
                     Seen.Jumps - AtLastCheckpoint.Jumps >= Least.Jumps);
  };
  constexpr Tally BetweenCheckpoints = {8, 2}, BetweenRounds = {100, 20};
  constexpr unsigned MissesPerHit = 3;
  bool Iterates = Function.Stretches[Stretch].Iterates;
  bool Adds = Iterates || HasSeen(BetweenCheckpoints) == std::pair(true, true);
  markNeeded(Now.takeNeeded());
  markRead(Now.takeRead());
  for (int *Link = &Newest[Stretch]; *Link != NoCheckpoint;) {
    Checkpoint &C = Checkpoints[*Link];
    bool IsInLoop = isAncestor(*Link);
    if ((Iterates || !IsInLoop) && matches(*Link, Stretch)) {
      ++C.Hits;
      ++Seen.Instructions;
      return true;
    }
    if (IsInLoop && !Iterates &&
        HasSeen(BetweenRounds) == std::pair(false, false))
      Adds = false;
    C.Misses += Adds;
    if (C.Misses > (C.Hits + 1) * MissesPerHit)
      *Link = C.Older;
    else
      Link = &C.Older;
  }
  if (Adds)
    AtLastCheckpoint = {Seen.Instructions + 1, Seen.Jumps};
  const Outline::Block &Here = Function.Blocks[Recent.Blocks[0]];
  if (!Waste.empty() && Here.Predecessors.size() > 1 &&
      (Stretch == Here.FirstStretch ||
       !Function.Stretches[Here.FirstStretch].Instructions)) {
    Trail Culprits = findCulprits(Stretch);
    Checkpoint &New =
        addCheckpoint((Adds ? Newest : NewestMissed)[Stretch], Stretch);
    New.Before = Recent;
    New.Culprits = Culprits;
  } else if (Adds) {
    addCheckpoint(Newest[Stretch], Stretch);
  }
  return false;
}

/// Leaves a path for later.
VerifierWalk::Fork &VerifierWalk::fork(int Block, unsigned Stretch,
                                       unsigned Origin) {
  // The verifier gives up here, so no count is too high.
  if (Forks.size() == MaxPendingBranches)
    Seen.Instructions += MaxInstructions;
  Forks.push_back({Block, Stretch, unsigned(Ancestors.size()),
                   unsigned(Turns.size()), Seen.Instructions, Recent,
                   Now.getShape(), Origin});
  save(Origin, Waiting);
  return Forks.back();
}

void VerifierWalk::resume(const Fork &Next) {
  const Stretch &Origin = Function.Stretches[Next.Origin];
  for (Place P : reverse(Origin.Live))
    Now.getPlaces()[P] = Waiting.pop_back_val();
  Now.getShape() = Next.Shape;
  if (Next.Outcome) {
    Now.predict(Origin.EndStep);
    Now.learn(Origin.EndStep, *Next.Outcome);
  }
  leaveAncestors(Next.Depth);
  Recent = Next.Before;
  Turns.truncate(Next.NumTurns);
  Turns.push_back({Recent.Blocks[0], Next.Time});
}

/// Makes the test of \p Jump, which leads to \p Stretch of \p Block if it comes
/// out as \p JumpsIf. Leaves that for later if there is a choice.
bool VerifierWalk::mustJump(unsigned Jump, bool JumpsIf, int Block,
                            unsigned Stretch) {
  if (!Function.HasValues) {
    if (Function.Blocks[Block].Order >
            Function.Blocks[Recent.Blocks[0]].Order ||
        Function.Stretches[Jump].JumpsTo)
      fork(Block, Stretch, Jump);
    return false;
  }
  unsigned Test = Function.Stretches[Jump].EndStep;
  const Knowledge::Outcomes &Outcomes = Now.predict(Test);
  if (!Outcomes[!JumpsIf])
    return true;
  if (Outcomes[JumpsIf]) {
    fork(Block, Stretch, Jump).Outcome = JumpsIf;
    Now.learn(Test, !JumpsIf);
  }
  return false;
}

/// Goes from the stretch \p First to the jumps that end the block, unless the
/// path is pruned. An empty stretch passes \p MayStop on to the next.
bool VerifierWalk::runBody(int Number, unsigned First, bool &MayStop) {
  unsigned Last = Function.Blocks[Number].LastStretch;
  for (unsigned Index = First; Index != Last; ++Index) {
    const Stretch &S = Function.Stretches[Index];
    MayStop |= S.IsPrunePoint || S.Iterates || S.Tests;
    if (!S.Instructions && !S.JumpsTo)
      continue;
    if (std::exchange(MayStop, false) && isPruned(Index))
      return false;
    if (S.JumpsTo) {
      countJump();
      if (!S.Tests || mustJump(Index, /*JumpsIf=*/true, Number, S.JumpsTo))
        Index = S.JumpsTo - 1;
      continue;
    }
    Now.run(S);
    Seen.Instructions += S.Instructions;
    Seen.Jumps += S.Jumps;
    // The end of the iteration comes first, however the result is tested.
    if (S.Iterates && Function.HasValues) {
      Interval &Result = Now.getPlaces().front().Bounds;
      uint64_t Least = std::exchange(Result.Low, 1);
      fork(Number, Index + 1, Index + 1);
      Result = {Least, 0};
    }
  }
  return true;
}

void VerifierWalk::follow(const Fork &Start, const Arrangement &Layout,
                          unsigned Most) {
  int Number = Start.Block;
  bool MayStop = Seen.Instructions != 0;
  for (unsigned Index = Start.Stretch; Seen.Instructions < Most;) {
    const Outline::Block &B = Function.Blocks[Number];
    Recent.add(Number);
    if (!runBody(Number, Index, MayStop))
      return;
    for (int Other : B.OtherSuccessors)
      if (Function.Blocks[Other].Order > B.Order)
        fork(Other, Function.Blocks[Other].FirstStretch, B.LastStretch);

    int First = Layout.getFirst(Number), Next = First;
    if (First == NoBlock)
      return;
    bool HasGoto =
        !Layout.fallsThrough(Number) && !Function.Blocks[First].OnlyExits;
    if ((B.branches() || (HasGoto && MayStop)) && isPruned(B.LastStretch))
      return;
    if (B.branches()) {
      countJump();
      bool JumpsIf = !Layout.isInverted(Number);
      int Second = B.Arms[JumpsIf];
      if (mustJump(B.LastStretch, JumpsIf, Second,
                   Function.Blocks[Second].FirstStretch))
        Next = Second;
      MayStop = false;
    }
    if (HasGoto && Next == First)
      countJump();
    const Outline::Block &After = Function.Blocks[Next];
    if (!Function.HasValues && After.Order <= B.Order)
      return;
    MayStop |=
        After.Predecessors.size() > (Layout.getPrevious(Next) != NoBlock);
    Number = Next;
    Index = After.FirstStretch;
  }
}

unsigned VerifierWalk::count(const Arrangement &Layout, unsigned Most) {
  Seen = AtLastCheckpoint = {};

  Checkpoints.clear();
  Saved.clear();
  Newest.assign(Function.Stretches.size(), NoCheckpoint);
  NewestMissed.assign(Waste.empty() ? 0 : Newest.size(), NoCheckpoint);
  Ancestors.clear();
  Turns.clear();
  Recent = {};
  Forks.clear();
  Waiting.clear();
  Now.reset();
  fork(0, 0, 0);
  while (!Forks.empty() && Seen.Instructions < Most) {
    Fork Next = Forks.pop_back_val();
    resume(Next);
    follow(Next, Layout, Most);
    markNeeded(Now.takeNeeded());
    markRead(Now.takeRead());
  }
  leaveAncestors(0);
  return std::min(Seen.Instructions, Most);
}

SmallVector<unsigned, 0> VerifierWalk::findWaste(const Arrangement &Layout,
                                                 unsigned Most) {
  Waste.resize(Function.Blocks.size());
  count(Layout, Most);
  return std::exchange(Waste, {});
}
