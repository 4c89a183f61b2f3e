//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses which block falls into each join, so that the verifier makes a
// checkpoint there. The others reach it by a jump, which counts towards one.
//
// The order of arms stays. Changing it helps the checkpoints as often as it
// makes the verifier start with a state that no later one matches.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/VerifierWalk.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class Steerer {
public:
  explicit Steerer(MachineFunction &MF);
  bool search();
  void apply();

private:
  MachineFunction &MF;
  VerifierWalk Walk;
  /// For each block, the one that reaches it without a jump.
  SmallVector<int> FallsFrom;
  /// These are left alone, since not all blocks of a cycle can fall through.
  BitVector InCycle;
};
} // namespace

Steerer::Steerer(MachineFunction &MF)
    : MF(MF), Walk(MF), FallsFrom(MF.size(), VerifierWalk::None),
      InCycle(MF.size(), true) {
  for (auto SCC = scc_begin(&MF); !SCC.isAtEnd(); ++SCC)
    if (!SCC.hasCycle())
      InCycle.reset(SCC->front()->getNumber());
  for (int Number : seq<int>(1, MF.size()))
    if (Walk.getFirstSuccessor(Number - 1) == Number)
      FallsFrom[Number] = Number - 1;
}

bool Steerer::search() {
  // Each trial walks the whole function, so a large one gets fewer.
  constexpr size_t MostBlocksWalked = 50000;
  size_t Trials = MostBlocksWalked / MF.size();
  unsigned Start = Walk.count(FallsFrom), Least = Start;
  for (MachineBasicBlock *Join :
       ReversePostOrderTraversal<MachineFunction *>(&MF)) {
    int &Chosen = FallsFrom[Join->getNumber()];
    if (Chosen == VerifierWalk::None || InCycle[Chosen])
      continue;
    for (MachineBasicBlock *Pred : Join->predecessors()) {
      int Other = Pred->getNumber();
      if (Other == Chosen || InCycle[Other] || !Trials ||
          Walk.getFirstSuccessor(Other) != Join->getNumber())
        continue;
      --Trials;
      std::swap(Chosen, Other);
      if (unsigned Count = Walk.count(FallsFrom); Count < Least)
        Least = Count;
      else
        Chosen = Other;
    }
  }
  return Least != Start;
}

void Steerer::apply() {
  writeOutJumps(MF);
  auto FindNext = [&](int Number) {
    int Next = Walk.getFirstSuccessor(Number);
    return Next != VerifierWalk::None && FallsFrom[Next] == Number
               ? Next
               : VerifierWalk::None;
  };
  for (auto [Head, From] : enumerate(FallsFrom))
    if (From == VerifierWalk::None)
      for (int N = Head; N != VerifierWalk::None; N = FindNext(N))
        MF.splice(MF.end(), MF.getBlockNumbered(N));
  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB))
      End->write(MBB, MBB.getNextNode());
  MF.RenumberBlocks();
}

bool bpf::steerCheckpoints(MachineFunction &MF) {
  MF.RenumberBlocks();
  Steerer Steering(MF);
  if (!Steering.search())
    return false;
  Steering.apply();
  return true;
}
