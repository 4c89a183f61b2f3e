//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stack colouring leaves blocks that only ended lifetimes with nothing but
// PHIs. Their predecessors are sent straight on, so that the passes which look
// at the edges into a join see all of them.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-fold-joins"
ALWAYS_ENABLED_STATISTIC(NumFolded, "Empty joins folded");

/// Whether a PHI of \p Join takes \p Use on the edge from \p From.
static bool isInputOf(const MachineOperand &Use, const MachineBasicBlock &Join,
                      const MachineBasicBlock &From) {
  const MachineInstr &User = *Use.getParent();
  return User.isPHI() && User.getParent() == &Join &&
         User.getOperand(Use.getOperandNo() + 1).getMBB() == &From;
}

static bool canFold(MachineBasicBlock &MBB, const MachineBasicBlock &Next) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  auto OnlyPassesOn = [&](const MachineInstr &MI) {
    if (buildsConstant(MI))
      return MI.isAsCheapAsAMove() && !mayBePoisoned(MI) &&
             MRI.hasOneNonDBGUse(MI.getOperand(0).getReg()) &&
             isInputOf(*MRI.use_nodbg_begin(MI.getOperand(0).getReg()), Next,
                       MBB);
    return MI.isPHI() &&
           all_of(MRI.use_nodbg_operands(MI.getOperand(0).getReg()),
                  [&](const MachineOperand &Use) {
                    return isInputOf(Use, Next, MBB);
                  });
  };
  return all_of(getBody(MBB), OnlyPassesOn) &&
         all_of(MBB.predecessors(), [&](MachineBasicBlock *Pred) {
           return !Pred->isSuccessor(&Next) && BlockEnd::of(*Pred);
         });
}

static void fold(MachineBasicBlock &MBB, MachineBasicBlock &Next) {
  noteRewrite(NumFolded, MBB);
  MachineFunction &MF = *MBB.getParent();
  // In a loop, Next is a predecessor too, and gets constants after its PHIs.
  auto PHIs = to_vector(make_pointer_range(Next.phis()));
  for (MachineInstr &PHI : make_pointee_range(PHIs)) {
    Register Value = getInput(PHI, MBB);
    removeInputs(PHI, &MBB);
    const MachineInstr *Def = MF.getRegInfo().getVRegDef(Value);
    for (MachineBasicBlock *Pred : MBB.predecessors()) {
      Register Input = Value;
      if (Def && Def->getParent() == &MBB)
        Input = Def->isPHI()
                    ? getInput(*Def, *Pred)
                    : rematerialize(*Def, *Pred, Pred->getFirstNonPHI())
                          .getOperand(0)
                          .getReg();
      MachineInstrBuilder(MF, PHI).addReg(Input).addMBB(Pred);
    }
  }
  for (const MachineInstr &MI : getBody(MBB))
    MF.getRegInfo().markUsesInDebugValueAsUndef(MI.getOperand(0).getReg());
  for (MachineBasicBlock *Pred : to_vector(MBB.predecessors()))
    Pred->ReplaceUsesOfBlockWith(&MBB, &Next);
  MBB.removeSuccessor(&Next);
  MBB.eraseFromParent();
}

bool bpf::foldJoins(MachineFunction &MF) {
  foldCopies(MF);
  writeOutJumps(MF);
  for (MachineBasicBlock &MBB : make_early_inc_range(reverse(MF))) {
    MachineBasicBlock *Next = MBB.getSingleSuccessor();
    if (Next && Next != &MBB && MBB.pred_size() > 1 && !isPinned(MBB) &&
        !isPinned(*Next) && BlockEnd::of(MBB) && canFold(MBB, *Next))
      fold(MBB, *Next);
  }
  return true;
}
