//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Works out which variables of a function can share their place in its frame.
//
// A variable needs its place where it may have been written and may yet be
// read: one analysis forwards and one backwards. LLVM's StackLifetime knows
// only scopes, and in C those often cover the whole function.
//
//===----------------------------------------------------------------------===//

#include "Expand/FramePlan.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

/// Anything smaller may be a dynptr or an iterator, which the verifier keeps
/// track of after its last use.
constexpr uint64_t SmallestTrackedSize = 32;

static uint64_t getSizeInFrame(const Instruction &I) {
  const auto *Slot = dyn_cast<AllocaInst>(&I);
  if (!Slot || !Slot->isStaticAlloca())
    return 0;
  return Slot->getAllocationSize(I.getDataLayout())->getKnownMinValue();
}

uint64_t FramePlan::getUnsharedSize(const Function &F) {
  uint64_t Total = 0;
  for (const Instruction &I : F.getEntryBlock())
    Total += getSizeInFrame(I);
  return Total;
}

FramePlan::FramePlan(Function &F, Lifetime Rule) : F(F) {
  for (Instruction &I : F.getEntryBlock())
    if (uint64_t Bytes = getSizeInFrame(I))
      Variables.push_back({cast<AllocaInst>(&I), Bytes});
  if (Variables.empty())
    return;
  sort(Variables, [](const Variable &Left, const Variable &Right) {
    return Left.Size != Right.Size ? Left.Size > Right.Size
                                   : Left.Slot->comesBefore(Right.Slot);
  });
  Untracked.resize(Variables.size());
  Permanent.resize(Variables.size());
  for (auto [Index, V] : enumerate(Variables)) {
    V.Conflicts.resize(Variables.size());
    findEvents(Index, Rule);
  }
  findConflicts();

  SmallVector<unsigned> Hosts;
  for (unsigned Index = 0; Index != Variables.size(); ++Index) {
    if (any_of(Hosts, [&](unsigned Host) { return placeInside(Index, Host); }))
      continue;
    Variables[Index].Host = Index;
    Hosts.push_back(Index);
    Size += Variables[Index].Size;
  }
}

void FramePlan::findEvents(unsigned Index, Lifetime Rule) {
  const Variable &V = Variables[Index];
  SmallVector<Instruction *> Accesses;
  Untracked[Index] =
      Rule == Lifetime::Scope || V.Size < SmallestTrackedSize ||
      !findAccesses(*V.Slot, Accesses) ||
      any_of(Accesses, [](Instruction *I) { return I->isVolatile(); });

  bool HasScope = false;
  for (User *U : V.Slot->users())
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U)) {
      bool Starts = Marker->getIntrinsicID() == Intrinsic::lifetime_start;
      HasScope |= Starts;
      Events[Marker].push_back({Index, Starts && Untracked[Index], true});
    }
  if (Untracked[Index]) {
    Permanent[Index] = !HasScope;
    return;
  }
  for (Instruction *I : Accesses) {
    if (isa<LifetimeIntrinsic>(I))
      continue;
    auto *Fill = dyn_cast<MemSetInst>(I);
    auto *Length = Fill ? dyn_cast<ConstantInt>(Fill->getLength()) : nullptr;
    Events[I].push_back({Index, true,
                         Length && Fill->getRawDest() == V.Slot &&
                             Length->getZExtValue() >= V.Size});
  }
}

void FramePlan::findConflicts() {
  auto EventsAt = [&](const Instruction &I) -> ArrayRef<Event> {
    auto It = Events.find(&I);
    return It == Events.end() ? ArrayRef<Event>() : It->second;
  };
  auto StepForward = [&](const Instruction &I, BitVector &Written) {
    for (const Event &E : EventsAt(I))
      Written[E.Index] = E.Touches;
  };
  auto StepBackward = [&](const Instruction &I, BitVector &Needed) {
    for (const Event &E : EventsAt(I))
      Needed[E.Index] = !E.Discards;
  };

  // The instructions that matter in each block, and the state at its edges.
  struct Summary {
    SmallVector<const Instruction *> Steps;
    BitVector WrittenAtStart, NeededAtEnd;
  };
  auto Order = to_vector(post_order(&F));
  DenseMap<BasicBlock *, Summary> Blocks;
  for (BasicBlock &Block : F) {
    Summary &Own = Blocks[&Block];
    Own.WrittenAtStart = Own.NeededAtEnd = BitVector(Variables.size());
    for (Instruction &I : Block)
      if (isa<CallBase>(I) || Events.contains(&I))
        Own.Steps.push_back(&I);
  }
  for (bool Changed = true; std::exchange(Changed, false);) {
    auto Merge = [&](BitVector &Into, const BitVector &From) {
      Changed |= From.test(Into);
      Into |= From;
    };
    for (BasicBlock *Block : reverse(Order)) {
      BitVector Written = Blocks[Block].WrittenAtStart;
      for (const Instruction *I : Blocks[Block].Steps)
        StepForward(*I, Written);
      for (BasicBlock *Next : successors(Block))
        Merge(Blocks[Next].WrittenAtStart, Written);
    }
    for (BasicBlock *Block : Order) {
      BitVector Needed = Blocks[Block].NeededAtEnd;
      for (const Instruction *I : reverse(Blocks[Block].Steps))
        StepBackward(*I, Needed);
      for (BasicBlock *Previous : predecessors(Block))
        Merge(Blocks[Previous].NeededAtEnd, Needed);
    }
  }

  for (BasicBlock *Block : Order) {
    Summary &Own = Blocks[Block];
    SmallVector<BitVector> NeededAfter;
    for (const Instruction *I : reverse(Own.Steps)) {
      NeededAfter.push_back(Own.NeededAtEnd);
      StepBackward(*I, Own.NeededAtEnd);
    }
    for (const Instruction *I : Own.Steps) {
      StepForward(*I, Own.WrittenAtStart);
      BitVector Live = NeededAfter.pop_back_val();
      Live |= Untracked;
      Live &= Own.WrittenAtStart;
      Live |= Permanent;
      for (const Event &E : EventsAt(*I))
        if (E.Touches)
          Live.set(E.Index);
      for (const Event &E : EventsAt(*I))
        if (E.Touches)
          Variables[E.Index].Conflicts |= Live;
      if (auto *Call = dyn_cast<CallBase>(I); Call && !isa<IntrinsicInst>(I))
        for (unsigned Index : Live.set_bits())
          SizeDuringCall[Call] += Variables[Index].Size;
    }
  }
  for (unsigned Index : Permanent.set_bits())
    Variables[Index].Conflicts.set();
}

/// Finds variable \p Index a place in that of \p Host, beside those there.
bool FramePlan::placeInside(unsigned Index, unsigned Host) {
  Variable &V = Variables[Index];
  uint64_t Offset = 0;
  for (unsigned I = Host; I != Index; ++I) {
    const Variable &Other = Variables[I];
    if (Other.Host == Host && (V.Conflicts[I] || Other.Conflicts[Index]))
      Offset = std::max(Offset, Other.Offset + Other.Size);
    if (Offset >= Variables[Host].Size)
      return false;
  }
  // Eight, because the verifier keeps track of the stack in such slots.
  Offset = alignTo(Offset, std::max(V.Slot->getAlign(), Align(8)));
  if (Offset + V.Size > Variables[Host].Size)
    return false;
  V.Host = Host;
  V.Offset = Offset;
  return true;
}

static void eraseScope(AllocaInst &Slot) {
  for (User *U : make_early_inc_range(Slot.users()))
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
      Marker->eraseFromParent();
}

void FramePlan::apply() {
  for (auto [Index, V] : enumerate(Variables)) {
    if (V.Host == Index)
      continue;
    AllocaInst &Host = *Variables[V.Host].Slot;
    eraseScope(Host);
    eraseScope(*V.Slot);
    Host.setAlignment(std::max(Host.getAlign(), V.Slot->getAlign()));
    if (V.Slot->comesBefore(&Host))
      Host.moveBefore(V.Slot->getIterator());
    BasicBlock::iterator Behind = V.Slot->getIterator();
    while (isa<AllocaInst>(Behind))
      ++Behind;
    IRBuilder<> B(&*Behind);
    replaceInstruction(*V.Slot, createAddress(B, &Host, V.Offset));
  }
  // Accesses of different types may now be to the same bytes.
  for (Instruction &I : instructions(F))
    I.setAAMetadata(AAMDNodes());
}

uint64_t bpf::estimateFrame(Function &F, uint64_t Spills) {
  uint64_t Bytes = FramePlan(F, FramePlan::Lifetime::Scope).getSize() + Spills;
  return alignTo(std::max<uint64_t>(Bytes, 1), FrameGranule);
}
