//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Pruning, and the convergence of loops.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Checkpoints.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

namespace {
/// What the walk must have covered since its last checkpoint, to make another.
struct Distance {
  unsigned Instructions, Jumps;
};
} // namespace

/// Both of these; but where a checkpoint is still open, either of those.
constexpr Distance Usual = {8, 2}, InLoop = {100, 20};
constexpr unsigned LongestHistory = 40;
/// A checkpoint is dropped after so many misses for each hit, and as many more.
constexpr unsigned Patience = 3, PatienceAtLoopHead = 64;

static Checkpoint *getOutermostHead(Checkpoint *Point) {
  while (Point->LoopHead && Point->LoopHead != Point)
    Point = Point->LoopHead;
  return Point;
}

static void enterLoop(Checkpoint *Point, Checkpoint *Head) {
  Head = getOutermostHead(Head);
  if (Point && Head->OpenPaths && Head->Depth <= getOutermostHead(Point)->Depth)
    Point->LoopHead = Head;
}

Checkpoints::List &Checkpoints::getList(const State &Now, unsigned At) {
  return Lists[{At, Now.top().CallSite}];
}

void Checkpoints::endPath(const State &Now) {
  for (Checkpoint *Point = Now.Parent; Point && !--Point->OpenPaths;
       Point = Point->Parent)
    if (Point->LoopHead)
      enterLoop(Point->Parent, Point->LoopHead);
}

/// Whether \p Now has come round to a state that \p Old, which is still open,
/// stands for.
bool Checkpoints::closesLoop(const State &Old, const State &Now) {
  if (!Facts.Slots[Now.At].IsConvergencePoint)
    return false;
  if (isJump(Code.Code[Now.At], JumpOp::MayGoto) &&
      Old.MayGotoRounds == Now.MayGotoRounds)
    return false;
  return Comparer.covers(Old, Now, Strictness::Within);
}

bool Checkpoints::repeatsForever(const State &Old, const State &Now) {
  if (Old.MayGotoRounds != Now.MayGotoRounds ||
      Old.top().AsyncDepth != Now.top().AsyncDepth ||
      (Facts.Slots[Now.At].IsConvergencePoint &&
       isJump(Code.Code[Now.At], JumpOp::Call)))
    return false;
  auto HasSameId = [](const Value &A, const Value &B) { return A.Id == B.Id; };
  if (!llvm::equal(Old.top().Registers, Now.top().Registers, HasSameId) ||
      !Comparer.covers(Old, Now, Strictness::Equal))
    return false;
  for (auto [Was, Is] : zip(Old.Frames, Now.Frames)) {
    if (Was.CallbackRounds != Is.CallbackRounds)
      return false;
    for (auto [A, B] : zip(Was.Stack, Is.Stack))
      if (A.holds(ValueKind::Iterator) && A.Held.Offset != B.Held.Offset)
        return false;
  }
  return true;
}

/// What follows \p Old would have followed \p Now.
void Checkpoints::inheritMarks(const State &Old, State &Now) {
  auto Inherit = [&](const Value &From, const Value &To, bool IsLive) {
    if (!IsLive)
      return;
    Reads.set(To.Read);
    if (From.isScalar() && To.isScalar() && Precision.isSet(From.Precise))
      Precision.set(To.Precise);
  };
  bool IsStatic = Kernel.has(Capability::StaticLiveness);
  for (auto [Was, Is] : zip(Old.Frames, Now.Frames)) {
    for (auto [From, To] : zip(Was.Registers, Is.Registers))
      Inherit(From, To, IsStatic || Reads.isSet(From.Read));
    for (auto [From, To] : zip(Was.Stack, Is.Stack))
      Inherit(From.Held, To.Held, Reads.isSet(From.Held.Read));
  }
  for (const Setting &From : Old.Settings)
    for (const Setting &To : Now.Settings)
      if (From.Key == To.Key)
        Inherit(From.Known, To.Known, true);
}

static void dropSingularIds(State &Now) {
  SmallVector<Value *, 16> Linked;
  Now.forEachValue([&](Value &V) {
    if (V.isScalar() && V.Id)
      Linked.push_back(&V);
  });
  for (Value *V : Linked)
    if (!V->has(Value::FromLoader) &&
        count_if(Linked, [&](Value *Other) { return Other->Id == V->Id; }) == 1)
      V->unlink();
}

void Checkpoints::add(State &Now, List &Others) {
  Checkpoint &New = All.emplace_back();
  New.Parent = Now.Parent;
  if (Now.Parent) {
    New.Depth = Now.Parent->Depth + 1;
    New.AllPrecise = Now.Parent->AllPrecise;
  }
  if (Kernel.has(Capability::SingularIdsDropped))
    dropSingularIds(Now);

  bool MayLoseTrack = !Kernel.has(Capability::PrecisionThroughStackPointers);
  auto Renew = [&](Value &V) {
    V.Read = Reads.derive(V.Read);
    if (!V.isScalar())
      return;
    V.Precise = Precision.derive(V.Precise);
    if (MayLoseTrack)
      New.AllPrecise = Precision.derive(New.AllPrecise, V.Precise);
  };
  for (Frame &F : Now.Frames) {
    for (Value &V : F.Registers)
      Renew(V);
    for (StackSlot &S : F.Stack)
      Renew(S.Held);
  }
  for (Setting &S : Now.Settings)
    Renew(S.Known);

  if (Spare.empty())
    Spare.push_back(std::make_unique<State>());
  New.Saved = std::move(Spare.back());
  Spare.pop_back();
  *New.Saved = Now;
  Now.Parent = &New;
  Now.HistoryLength = 0;
  Others.push_back(&New);
}

Checkpoints::Outcome Checkpoints::visit(State &Now, unsigned Instructions,
                                        unsigned Jumps) {
  Distance Gone = {Instructions - LastInstructions, Jumps - LastJumps};
  bool IsLoopHead = Facts.Slots[Now.At].IsConvergencePoint;
  bool MustAdd = IsLoopHead || (Now.HistoryLength > LongestHistory &&
                                Kernel.has(Capability::BoundedHistory));
  bool Adds = MustAdd || (Gone.Instructions >= Usual.Instructions &&
                          Gone.Jumps >= Usual.Jumps);

  List &Others = getList(Now, Now.At);
  for (size_t Index = Others.size(); Index--;) {
    Checkpoint &Old = *Others[Index];
    bool IsInOpenLoop =
        Old.OpenPaths || (Old.LoopHead && getOutermostHead(&Old)->OpenPaths);
    if (Old.OpenPaths
            ? closesLoop(*Old.Saved, Now)
            : Comparer.covers(*Old.Saved, Now,
                              IsInOpenLoop ? Strictness::Within
                                           : Strictness::WhatMatters)) {
      if (IsInOpenLoop)
        enterLoop(Now.Parent, &Old);
      ++Old.Hits;
      inheritMarks(*Old.Saved, Now);
      return Pruned;
    }
    if (Old.OpenPaths) {
      if (repeatsForever(*Old.Saved, Now))
        return EndlessLoop;
      if (!MustAdd && Gone.Instructions < InLoop.Instructions &&
          Gone.Jumps < InLoop.Jumps)
        Adds = false;
    }
    Old.Misses += Adds;
    unsigned Allowed =
        IsLoopHead && Old.OpenPaths ? PatienceAtLoopHead : Patience;
    if (Old.Misses > (Old.Hits + 1) * Allowed) {
      Spare.push_back(std::move(Old.Saved));
      Others.erase(Others.begin() + Index);
    }
  }
  if (Adds) {
    LastInstructions = Instructions;
    LastJumps = Jumps;
    add(Now, Others);
  }
  return GoOn;
}

void Checkpoints::widen(State &Next, unsigned At, unsigned Below) {
  auto Newest = reverse(getList(Next, At));
  auto Previous = find_if(Newest, [&](const Checkpoint *Point) {
    return Point->Depth < Below && haveSameCallers(*Point->Saved, Next);
  });
  if (Previous == Newest.end())
    return;

  auto Widen = [&](const Value &Was, Value &Is) {
    if (Was.isScalar() && Is.isScalar() && !Precision.isSet(Was.Precise) &&
        !Comparer.areEqual(Was, Is)) {
      Is.Range = {};
      Is.unlink();
    }
  };
  for (auto [Was, Is] : zip((*Previous)->Saved->Frames, Next.Frames)) {
    for (auto [A, B] : zip(Was.Registers, Is.Registers))
      Widen(A, B);
    for (auto [A, B] : zip(Was.Stack, Is.Stack))
      Widen(A.Held, B.Held);
  }
}
