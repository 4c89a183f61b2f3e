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
  return Lists[Make_64(Now.top().CallSite, At)];
}

/// The outermost loop counts.
LoopVisit *Checkpoints::findLoop(const State &Now) {
  SmallVector<unsigned> Key;
  for (const Frame &F : Now.Frames) {
    unsigned At = &F == &Now.top() ? Now.At : (&F)[1].CallSite;
    unsigned Component = Facts.Slots[At].Component;
    Key.push_back(Component ? Component : At);
    if (Component)
      return &Loops[Key];
  }
  return nullptr;
}

bool Checkpoints::isInOpenLoop(Checkpoint &Old) const {
  return Old.OpenPaths || (Old.Loop && Old.Loop->HasComeRound) ||
         (Old.LoopHead && getOutermostHead(&Old)->OpenPaths);
}

static void leaveLoop(LoopVisit &Loop) {
  for (size_t Before = 0; Before != Loop.Debts.size();) {
    Before = Loop.Debts.size();
    erase_if(Loop.Debts, [](const LoopVisit::Debt &D) {
      if (D.In->isSet(D.From))
        D.In->set(D.To);
      return D.In->isSet(D.To);
    });
  }
  Loop = {};
}

void Checkpoints::endPath(const State &Now) {
  for (Checkpoint *Point = Now.Parent; Point && !--Point->OpenPaths;
       Point = Point->Parent) {
    if (Point->LoopHead)
      enterLoop(Point->Parent, Point->LoopHead);
    if (Point->Loop && Point->Loop->Entry == Point)
      leaveLoop(*Point->Loop);
  }
}

void Checkpoints::loseTrack(State &Now) {
  if (!Now.Parent || Precision.isSet(Now.Parent->AllPrecise))
    return;
  for (Frame &F : Now.Frames) {
    for (Value &V : F.Registers)
      if (V.isScalar())
        loseTrack(Now, V);
    for (StackSlot &S : F.Stack)
      loseTrack(Now, S.Held);
  }
}

/// Whether \p Now has come round to a state that \p Old, which is still open,
/// stands for.
bool Checkpoints::closesLoop(const State &Old, const State &Now,
                             Location &Suspect) {
  if (!Facts.Slots[Now.At].IsConvergencePoint)
    return false;
  if (isJump(Code.Code[Now.At], JumpOp::MayGoto) &&
      Old.MayGotoRounds == Now.MayGotoRounds)
    return false;
  return Comparer.covers(Old, Now, Strictness::Within, Suspect);
}

bool Checkpoints::repeatsForever(const State &Old, const State &Now,
                                 Location &Suspect) {
  if (Old.MayGotoRounds != Now.MayGotoRounds ||
      Old.top().AsyncDepth != Now.top().AsyncDepth ||
      (Facts.Slots[Now.At].IsConvergencePoint &&
       isJump(Code.Code[Now.At], JumpOp::Call)))
    return false;
  bool IsExact = Kernel.has(Capability::ExactLoopCheck);
  auto IsSame = [&](const Value &A, const Value &B) {
    return A.Id == B.Id && (IsExact || Comparer.areEqual(A, B));
  };
  if (!Comparer.covers(Old, Now,
                       IsExact ? Strictness::Equal : Strictness::Within,
                       Suspect) ||
      !llvm::equal(Old.top().Registers, Now.top().Registers, IsSame))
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
void Checkpoints::inheritMarks(const State &Old, State &Now, LoopVisit *Loop) {
  auto Pass = [&](Marks &In, Marks::Mark From, Marks::Mark To) {
    if (In.isSet(From))
      In.set(To);
    else if (Loop)
      Loop->Debts.push_back({&In, From, To});
  };
  auto Inherit = [&](const Value &From, const Value &To) {
    if (To.Read)
      Pass(Reads, From.Read, To.Read);
    if (To.Precise && From.isScalar() && To.isScalar() &&
        (Loop || Reads.isSet(From.Read)))
      Pass(Precision, From.Precise, To.Precise);
  };
  for (auto [Was, Is] : zip(Old.Frames, Now.Frames)) {
    for (auto [From, To] : zip(Was.Registers, Is.Registers))
      Inherit(From, To);
    for (auto [From, To] : zip(Was.Stack, Is.Stack))
      Inherit(From.Held, To.Held);
  }
  for (const Setting &From : Old.Settings)
    for (const Setting &To : Now.Settings)
      if (From.Key == To.Key)
        Inherit(From.Known, To.Known);
}

void Checkpoints::prune(Checkpoint &Old, State &Now, bool IsInOpenLoop) {
  ++Old.Hits;
  LoopVisit *Loop = IsInOpenLoop ? Old.Loop : nullptr;
  if (Loop)
    Loop->HasComeRound = true;
  // Older kernels overlook that the rounds of a callback are a loop.
  else if (IsInOpenLoop && !(Old.OpenPaths && Facts.Slots[Now.At].CallsBack))
    enterLoop(Now.Parent, &Old);
  inheritMarks(*Old.Saved, Now, Loop);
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

void Checkpoints::renewMarks(State &Now, Checkpoint &New) {
  Marks::Mark First = Precision.getNext();
  auto Renew = [&](Value &V, Capability KnowsReads) {
    if (!Kernel.has(KnowsReads))
      V.Read = Reads.derive(V.Read);
    V.Flags &= ~Value::BornPrecise;
    V.Precise = V.isScalar() ? Precision.derive(V.Precise) : 0;
  };
  for (Frame &F : Now.Frames) {
    for (Value &V : F.Registers)
      Renew(V, Capability::StaticLiveness);
    for (StackSlot &S : F.Stack)
      Renew(S.Held, Capability::StaticStackLiveness);
  }
  New.AllPrecise = Precision.deriveAll(New.AllPrecise, First);
  for (Setting &S : Now.Settings)
    S.Known.Precise = Precision.derive(S.Known.Precise);
}

void Checkpoints::add(State &Now, SmallVectorImpl<Checkpoint *> &Others) {
  Checkpoint &New = All.emplace_back();
  New.Parent = Now.Parent;
  if (Now.Parent) {
    New.Depth = Now.Parent->Depth + 1;
    New.AllPrecise = Now.Parent->AllPrecise;
  }
  if (Kernel.has(Capability::SingularIdsDropped))
    dropSingularIds(Now);
  renewMarks(Now, New);
  New.Loop = findLoop(Now);
  if (New.Loop && !New.Loop->Entry)
    New.Loop->Entry = &New;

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

  auto &[Others, Suspect] = getList(Now, Now.At);
  for (size_t Index = Others.size(); Index--;) {
    Checkpoint &Old = *Others[Index];
    bool IsInOpenLoop = isInOpenLoop(Old);
    if (Old.OpenPaths ? closesLoop(*Old.Saved, Now, Suspect)
                      : Comparer.covers(*Old.Saved, Now,
                                        IsInOpenLoop ? Strictness::Within
                                                     : Strictness::WhatMatters,
                                        Suspect)) {
      prune(Old, Now, IsInOpenLoop);
      return Pruned;
    }
    if (Old.OpenPaths) {
      if (repeatsForever(*Old.Saved, Now, Suspect))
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
  auto Newest = reverse(getList(Next, At).Points);
  auto Previous = find_if(Newest, [&](const Checkpoint *Point) {
    return Point->OpenPaths && Point->Depth < Below &&
           haveSameCallers(*Point->Saved, Next);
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
