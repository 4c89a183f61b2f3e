//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which arm of a branch the verifier should follow first.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/ArmOrder.h"
#include "Machine/InstrFacts.h"
#include "MachinePasses/Branches.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

/// Guesses the rounds of \p Loop from the bound that its latch tests.
static bool mayFillBranchStack(MachineLoop &Loop) {
  // Half of the limit, for there may be several such loops on one path.
  constexpr int64_t MostBranches = 4096;
  MachineBasicBlock *Control = Loop.findLoopControlBlock();
  std::optional<BlockEnd> End = Control ? BlockEnd::of(*Control) : std::nullopt;
  if (!End || !End->Taken || !End->Cond[2].isImm())
    return false;
  int64_t Branches = count_if(Loop.blocks(), [](const MachineBasicBlock *MBB) {
    return MBB->succ_size() > 1;
  });
  return End->Cond[2].getImm() * Branches > MostBranches;
}

ArmOrder::ArmOrder(MachineFunction &MF)
    : Dominators(MF), Loops(Dominators), Longest(MF.getNumBlockIDs()) {
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    int After = 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      After = std::max(After, Longest[Succ->getNumber()]);
    Longest[MBB->getNumber()] =
        After + static_cast<int>(range_size(getBody(*MBB))) + 1;
  }
  for (MachineLoop *Loop : Loops.getLoopsInPreorder())
    if (mayFillBranchStack(*Loop))
      LongLoops.insert(Loop);
}

int ArmOrder::getUrgency(const MachineBasicBlock &From,
                         const MachineBasicBlock &Arm) const {
  // Near an exit, source order lets the verifier report errors in that order.
  constexpr int NearExit = 16;
  const MachineLoop *Loop = Loops.getLoopFor(&From);
  int Length = Longest[Arm.getNumber()];
  // What follows a loop is not an arm of the test that ends it.
  if (Loop ? leavesLoop(From, Arm) : Length < NearExit)
    return 0;
  return LongLoops.contains(Loop) ? INT_MAX - Length : Length;
}

bool ArmOrder::mustWait(const MachineBasicBlock &From,
                        const MachineBasicBlock &Arm,
                        const MachineBasicBlock &Other) const {
  constexpr int LeastSkipped = 8;
  int Urgency = getUrgency(From, Arm);
  return Urgency != 0 && Loops.getLoopFor(&Arm) &&
         !Dominators.dominates(&Other, &From) &&
         !Dominators.dominates(&Arm, &From) &&
         getUrgency(From, Other) - Urgency >= LeastSkipped;
}
