//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reading, writing and tidying the jumps between blocks.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

std::optional<BlockEnd> BlockEnd::of(MachineBasicBlock &MBB) {
  BlockEnd End;
  const BPFInstrInfo &TII = *getSubtarget(*MBB.getParent()).getInstrInfo();
  if (MBB.succ_empty() ||
      TII.analyzeBranch(MBB, End.Taken, End.Otherwise, End.Cond))
    return std::nullopt;
  if (End.Cond.empty())
    std::swap(End.Taken, End.Otherwise);
  if (!End.Otherwise)
    End.Otherwise = MBB.getNextNode();
  if (!End.Otherwise || !MBB.isSuccessor(End.Otherwise))
    return std::nullopt;
  return End;
}

bool BlockEnd::invert(const MachineFunction &MF) {
  if (!Taken || getSubtarget(MF).getInstrInfo()->reverseBranchCondition(Cond))
    return false;
  std::swap(Taken, Otherwise);
  return true;
}

void BlockEnd::write(MachineBasicBlock &MBB,
                     const MachineBasicBlock *Next) const {
  const BPFInstrInfo &TII = *getSubtarget(*MBB.getParent()).getInstrInfo();
  DebugLoc DL = MBB.findBranchDebugLoc();
  TII.removeBranch(MBB);
  if (Taken && Taken != Otherwise)
    TII.insertBranch(MBB, Taken, nullptr, Cond, DL);
  if (Otherwise != Next)
    TII.insertUnconditionalBranch(MBB, Otherwise, DL);
}

bool bpf::writeOutJumps(MachineFunction &MF) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    if (auto Last = MBB.getLastNonDebugInstr();
        Last == MBB.end() || !Last->isBarrier())
      if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
        getSubtarget(MF).getInstrInfo()->insertUnconditionalBranch(
            MBB, End->Otherwise, MBB.findBranchDebugLoc());
        Changed = true;
      }
  return Changed;
}

void bpf::routeThrough(MachineBasicBlock &Shared,
                       ArrayRef<MachineBasicBlock *> Group,
                       MachineBasicBlock &Join) {
  assert(Shared.succ_empty() && Shared.pred_empty() && "the block is not new");
  Shared.addSuccessor(&Join);
  BlockEnd{{}, nullptr, &Join}.write(Shared);
  for (MachineBasicBlock *Pred : Group)
    Pred->ReplaceUsesOfBlockWith(&Join, &Shared);
}

Register bpf::getInput(const MachineInstr &PHI, const MachineBasicBlock &From) {
  const MachineOperand *Block =
      find_if(PHI.operands(), [&](const MachineOperand &MO) {
        return MO.isMBB() && MO.getMBB() == &From;
      });
  assert(Block != PHI.operands_end() && "the PHI has no input from the block");
  return std::prev(Block)->getReg();
}

void bpf::removeInputs(MachineInstr &PHI, ArrayRef<MachineBasicBlock *> From) {
  SmallPtrSet<MachineBasicBlock *, 8> Members(from_range, From);
  for (unsigned I = PHI.getNumOperands() - 1; I != 0; I -= 2)
    if (Members.contains(PHI.getOperand(I).getMBB())) {
      PHI.removeOperand(I);
      PHI.removeOperand(I - 1);
    }
}

void bpf::replaceInputs(MachineInstr &PHI, ArrayRef<MachineBasicBlock *> Group,
                        Register Value, MachineBasicBlock &Shared) {
  removeInputs(PHI, Group);
  MachineInstrBuilder(*PHI.getMF(), PHI).addReg(Value).addMBB(&Shared);
}

static void eraseBlock(MachineBasicBlock &MBB) {
  assert(MBB.pred_empty() && "a jump still leads to the block");
  while (!MBB.succ_empty())
    MBB.removeSuccessor(MBB.succ_begin());
  MBB.eraseFromParent();
}

static bool bypassIfEmpty(MachineBasicBlock &MBB) {
  std::optional<BlockEnd> End = BlockEnd::of(MBB);
  if (!End || End->Taken || End->Otherwise == &MBB || !getBody(MBB).empty())
    return false;
  for (MachineBasicBlock *Pred : to_vector(MBB.predecessors()))
    if (BlockEnd::of(*Pred)) {
      Pred->ReplaceUsesOfBlockWith(&MBB, End->Otherwise);
      // Both ways may now be the same.
      BlockEnd::of(*Pred)->write(*Pred);
    }
  return MBB.pred_empty();
}

static bool joinToPredecessor(MachineBasicBlock &MBB) {
  MachineBasicBlock *Pred = MBB.getSinglePredecessor();
  if (!Pred || Pred == &MBB || Pred->succ_size() != 1 || !BlockEnd::of(*Pred) ||
      (!MBB.succ_empty() && !BlockEnd::of(MBB)))
    return false;
  getSubtarget(*MBB.getParent()).getInstrInfo()->removeBranch(*Pred);
  Pred->splice(Pred->end(), &MBB, MBB.begin(), MBB.end());
  Pred->removeSuccessor(&MBB);
  Pred->transferSuccessors(&MBB);
  return true;
}

void bpf::tidyBlocks(MachineFunction &MF) {
  for (auto Step : {bypassIfEmpty, joinToPredecessor})
    for (MachineBasicBlock &MBB : make_early_inc_range(MF))
      if (!isPinned(MBB) && (MBB.pred_empty() || Step(MBB)))
        eraseBlock(MBB);
}
