//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reduces a function to what decides the verifier's walk.
//
//===----------------------------------------------------------------------===//

#include "Walk/Outline.h"
#include "Compat/MC.h"
#include "MCTargetDesc/Slot.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Utils.h"
#include "Walk/StepWriter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

static StringRef getAssembly(const MachineInstr &MI) {
  return MI.isInlineAsm() ? MI.getOperand(0).getSymbolName() : "";
}

static unsigned countInstructions(const MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return MI.getOpcode() == BPF::FRAME_ADDRESS ? 2 : !MI.isMetaInstruction();
  const MachineFunction &MF = *MI.getMF();
  return getSubtarget(MF).getInstrInfo()->getInstSizeInBytes(MI) /
         compat::deref(MF.getTarget().getMCAsmInfo()).getMaxInstLength();
}

static unsigned countJumps(const MachineInstr &MI) {
  // A static function is not followed; it has at least an exit.
  if (MI.isCall())
    return 1 + entersCallee(MI);
  return MI.isTerminator() + getAssembly(MI).count("call") +
         getAssembly(MI).count("goto");
}

static bool iterates(const MachineInstr &MI) {
  if (!MI.isCall() || !MI.getOperand(0).isGlobal())
    return false;
  StringRef Name = MI.getOperand(0).getGlobal()->getName();
  return Name.starts_with("bpf_iter_") && Name.ends_with("_next");
}

static void findSuccessors(MachineBasicBlock &MBB, Outline::Block &B) {
  if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
    B.Arms = {End->Otherwise->getNumber(),
              End->Taken ? End->Taken->getNumber() : Outline::NoBlock};
    B.IsInvertible = End->invert(*MBB.getParent());
  }
  for (const MachineBasicBlock *Succ : MBB.successors())
    if (!is_contained(B.Arms, Succ->getNumber()))
      B.OtherSuccessors.push_back(Succ->getNumber());
  for (const MachineBasicBlock *Pred : MBB.predecessors())
    B.Predecessors.push_back(Pred->getNumber());
  B.OnlyExits = onlyExits(MBB);
}

Outline::Outline(MachineFunction &MF, bool HasValues)
    : Blocks(MF.size()), HasValues(HasValues) {
  for (MachineBasicBlock *MBB :
       ReversePostOrderTraversal<MachineFunction *>(&MF)) {
    Blocks[MBB->getNumber()].Order = InOrder.size();
    InOrder.push_back(MBB->getNumber());
  }

  std::optional<StepWriter> Writer;
  if (HasValues)
    Writer.emplace(MF, *this);
  auto AddSteps = [&](const MachineInstr &MI) {
    if (Writer)
      Writer->add(MI);
    Slots += std::max<unsigned>(MI.getDesc().getSize() / SlotSize,
                                countInstructions(MI));
  };
  auto Start = [&]() -> Stretch & {
    Stretch &S = Stretches.emplace_back();
    S.FirstStep = S.EndStep = Steps.size();
    return S;
  };

  for (MachineBasicBlock &MBB : MF) {
    Block &B = Blocks[MBB.getNumber()];
    findSuccessors(MBB, B);
    B.FirstStretch = Stretches.size();
    Start();
    for (const MachineInstr &MI : MBB) {
      if (!countInstructions(MI) || (MI.isBranch() && B.Arms[0] != NoBlock))
        continue;
      if (iterates(MI))
        Start().Iterates = true;
      EntersCallees |= MI.isCall() && entersCallee(MI);
      AddSteps(MI);
      Stretch &S = Stretches.back();
      S.EndStep = Steps.size();
      S.Instructions += countInstructions(MI);
      S.Jumps += countJumps(MI);
      if (MI.isCall() || getAssembly(MI).contains("call"))
        Start().FollowsCall = true;
    }
    B.LastStretch = Stretches.size();
    Start();
    B.Test = Steps.size();
    if (B.branches())
      AddSteps(*MBB.getFirstTerminator());
  }
  if (HasValues)
    keepWhatMatters();
}
