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
#include "Kernel/Limits.h"
#include "Machine/InstrFacts.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "Support/Remedies.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

/// Guesses from the bound that the latch tests, and the step towards it.
static int64_t guessRounds(MachineLoop &Loop) {
  MachineBasicBlock *Control = Loop.findLoopControlBlock();
  std::optional<BlockEnd> End = Control ? BlockEnd::of(*Control) : std::nullopt;
  if (!End || !End->Taken || !End->Cond[2].isImm())
    return 1;
  auto Update = find_if(reverse(*Control), [&](const MachineInstr &MI) {
    return getWrites(MI) & toRegSet(End->Cond[1].getReg());
  });
  int64_t Step = 1;
  if (Update != Control->rend() && InstrFacts(*Update).is(AluOp::Add) &&
      Update->getOperand(2).isImm())
    Step = std::max(Step, Update->getOperand(2).getImm());
  return std::max<int64_t>(End->Cond[2].getImm() / Step, 1);
}

static bool branches(const MachineBasicBlock *MBB) {
  return MBB->succ_size() > 1;
}

void ArmOrder::findLongLoops(MachineFunction &MF) {
  constexpr int64_t LeastShare = MaxPendingBranches / 8;
  int64_t Total = count_if(make_pointer_range(MF), branches);
  for (MachineLoop *Loop : Loops.getLoopsInPreorder()) {
    int64_t Rounds = guessRounds(*Loop);
    int64_t InRound = count_if(Loop->blocks(), branches);
    Total += (Rounds - 1) * InRound;
    if (Rounds * InRound > LeastShare)
      LongLoops.insert(Loop);
  }
  MayFillStack = Total > MaxPendingBranches;
}

/// The results of the paths through \p From, given those \p After it.
uint8_t ArmOrder::getResults(const MachineBasicBlock &From, uint8_t After) {
  if (After & Unchanged)
    for (const MachineInstr &MI : reverse(From))
      if (!MI.isMetaInstruction() && (getWrites(MI) & toRegSet(BPF::R0)))
        return (After & ~Unchanged) |
               (getMovedConstant(MI) ? Constant : Computed);
  return After;
}

void ArmOrder::findResults(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (FillsStack || !F.hasLocalLinkage() || F.hasAddressTaken() ||
      F.getReturnType()->isVoidTy())
    return;
  Results.resize(MF.getNumBlockIDs());
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    uint8_t After = MBB->isReturnBlock() ? Unchanged : 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      After |= Results[Succ->getNumber()];
    Results[MBB->getNumber()] = getResults(*MBB, After);
  }
}

ArmOrder::ArmOrder(MachineFunction &MF)
    : Dominators(MF), Loops(Dominators), Longest(MF.getNumBlockIDs()),
      FillsStack(needs(MF.getFunction(), Remedy::ShortArmsFirst)) {
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    int After = 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      After = std::max(After, Longest[Succ->getNumber()]);
    Longest[MBB->getNumber()] =
        After + static_cast<int>(range_size(getBody(*MBB))) + 1;
  }
  findLongLoops(MF);
  findResults(MF);
}

bool ArmOrder::givesUp(const MachineBasicBlock &From,
                       const MachineBasicBlock &Arm,
                       const MachineBasicBlock &Other) const {
  return !Results.empty() && !Loops.getLoopFor(&From) &&
         getResults(From, Results[Arm.getNumber()]) == Constant &&
         (getResults(From, Results[Other.getNumber()]) & Computed);
}

int ArmOrder::getUrgency(const MachineBasicBlock &From,
                         const MachineBasicBlock &Arm) const {
  // Near an exit, source order lets the verifier report errors in that order.
  constexpr int NearExit = 16;
  const MachineLoop *Loop = Loops.getLoopFor(&From);
  int Length = Longest[Arm.getNumber()];
  if (FillsStack)
    return leavesLoop(From, Arm) ? INT_MAX : INT_MAX / 2 - Length;
  // What follows a loop is not an arm of the test that ends it.
  if (Loop ? leavesLoop(From, Arm) : Length < NearExit)
    return 0;
  return MayFillStack && LongLoops.contains(Loop) ? INT_MAX - Length : Length;
}

bool ArmOrder::mustWait(const MachineBasicBlock &From,
                        const MachineBasicBlock &Arm,
                        const MachineBasicBlock &Other) const {
  if (FillsStack)
    return getUrgency(From, Arm) < getUrgency(From, Other);
  if (givesUp(From, Arm, Other))
    return true;
  constexpr int LeastSkipped = 8;
  int Urgency = getUrgency(From, Arm);
  // Each state that is not pruned goes through the rest of the loops.
  return Urgency != 0 && !givesUp(From, Other, Arm) &&
         (Loops.getLoopFor(&Arm) || !LongLoops.empty()) &&
         !Dominators.dominates(&Other, &From) &&
         !Dominators.dominates(&Arm, &From) &&
         getUrgency(From, Other) - Urgency >= LeastSkipped;
}
