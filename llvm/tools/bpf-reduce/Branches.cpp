//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Deleting instructions leaves every block and its terminators. These
// reductions simplify the graph itself, where the target can analyse it.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Reductions.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::bpfreduce;

static const TargetInstrInfo &getInstrInfo(MachineBasicBlock &MBB) {
  return *MBB.getParent()->getSubtarget().getInstrInfo();
}

/// Whether the terminators of \p MBB are ordinary jumps, to all its successors.
static bool endsInJumps(MachineBasicBlock &MBB) {
  MachineBasicBlock *Taken = nullptr, *Other = nullptr;
  SmallVector<MachineOperand> Condition;
  return !getInstrInfo(MBB).analyzeBranch(MBB, Taken, Other, Condition) &&
         MBB.succ_size() == (Condition.empty() ? 1 : 2);
}

static void removeEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
  To.removePHIsIncomingValuesForPredecessor(From);
  From.removeSuccessor(&To, /*NormalizeSuccProbs=*/true);
}

static void deleteUnreachableBlocks(MachineFunction &MF) {
  df_iterator_default_set<MachineBasicBlock *> Reachable;
  for (MachineBasicBlock &Root : MF)
    if (Root.isEntryBlock() || Root.hasAddressTaken())
      for ([[maybe_unused]] auto *MBB : depth_first_ext(&Root, Reachable))
        ;
  for (MachineBasicBlock &MBB : MF)
    while (!Reachable.contains(&MBB) && !MBB.succ_empty())
      removeEdge(MBB, **MBB.succ_begin());
  for (MachineBasicBlock &MBB : make_early_inc_range(MF))
    if (!Reachable.contains(&MBB))
      MBB.eraseFromParent();
  MF.RenumberBlocks();
}

/// Each edge of a conditional branch is a thing to remove.
void bpfreduce::foldBranches(Program &P, Chunk &C) {
  for (MachineFunction *MF : P.getFunctions()) {
    for (MachineBasicBlock &MBB : *MF) {
      if (MBB.succ_size() != 2 || !endsInJumps(MBB))
        continue;
      bool TakesFirst = C.takesNext(), TakesSecond = C.takesNext();
      if (!TakesFirst && !TakesSecond)
        continue;
      removeEdge(MBB, *MBB.succ_begin()[TakesFirst ? 0 : 1]);
      getInstrInfo(MBB).removeBranch(MBB);
      getInstrInfo(MBB).insertUnconditionalBranch(MBB, *MBB.succ_begin(), {});
    }
    deleteUnreachableBlocks(*MF);
  }
}

static bool canMergeWithPredecessor(MachineBasicBlock &MBB) {
  MachineBasicBlock *Predecessor = MBB.getSinglePredecessor();
  return Predecessor && Predecessor != &MBB && !MBB.isEntryBlock() &&
         !MBB.hasAddressTaken() && Predecessor->succ_size() == 1 &&
         endsInJumps(*Predecessor) &&
         (MBB.succ_empty() || endsInJumps(MBB) || !MBB.canFallThrough());
}

static void mergeWithPredecessor(MachineBasicBlock &MBB) {
  MachineBasicBlock &Predecessor = *MBB.getSinglePredecessor();
  for (MachineInstr &Phi : make_early_inc_range(MBB.phis())) {
    Register Result = Phi.getOperand(0).getReg();
    Register Source = Phi.getOperand(1).getReg();
    Phi.eraseFromParent();
    MBB.getParent()->getRegInfo().replaceRegWith(Result, Source);
  }
  bool MayFallThrough = endsInJumps(MBB);
  MachineBasicBlock *Next = MBB.getNextNode();

  getInstrInfo(MBB).removeBranch(Predecessor);
  Predecessor.splice(Predecessor.end(), &MBB, MBB.begin(), MBB.end());
  Predecessor.removeSuccessor(&MBB);
  Predecessor.transferSuccessorsAndUpdatePHIs(&MBB);
  MBB.eraseFromParent();
  if (MayFallThrough)
    Predecessor.updateTerminator(Next);
}

void bpfreduce::mergeBlocks(Program &P, Chunk &C) {
  for (MachineFunction *MF : P.getFunctions()) {
    for (MachineBasicBlock &MBB : make_early_inc_range(*MF))
      if (canMergeWithPredecessor(MBB) && C.takesNext())
        mergeWithPredecessor(MBB);
    MF->RenumberBlocks();
  }
}
