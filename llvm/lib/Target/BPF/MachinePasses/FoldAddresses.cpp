//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection sees one block at a time. This folds the address of a
// stack object into accesses in other blocks, and joins the halves of an offset
// that is added in two steps.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-fold-addresses"
ALWAYS_ENABLED_STATISTIC(NumFolded, "Stack addresses folded");
ALWAYS_ENABLED_STATISTIC(NumJoined, "Additions joined");

static bool addsOffset(const MachineInstr *MI) {
  return MI && MI->getOpcode() == BPF::ADD_ri && MI->getOperand(2).isImm() &&
         isInt<16>(MI->getOperand(2).getImm());
}

static void joinSteps(MachineInstr &Second) {
  MachineRegisterInfo &MRI = Second.getMF()->getRegInfo();
  MachineInstr *First = getDefinition(Second.getOperand(1));
  Register Halfway = Second.getOperand(1).getReg();
  if (!addsOffset(First) || !MRI.hasOneNonDBGUse(Halfway) ||
      !getDefinition(First->getOperand(1)))
    return;
  noteRewrite(NumJoined, Second);
  Second.getOperand(1).setReg(First->getOperand(1).getReg());
  MRI.clearKillFlags(First->getOperand(1).getReg());
  Second.getOperand(2).setImm(First->getOperand(2).getImm() +
                              Second.getOperand(2).getImm());
  eraseIfUnused(Halfway, MRI);
}

bool bpf::foldAddresses(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (addsOffset(&MI))
        joinSteps(MI);
      if (!InstrFacts(MI).accessesMemory() || !getDisplacement(MI).isImm())
        continue;
      const MachineInstr *Address = getDefinition(getBase(MI));
      if (!Address || Address->getOpcode() != BPF::FRAME_ADDRESS)
        continue;
      int64_t Offset =
          getDisplacement(MI).getImm() + getDisplacement(*Address).getImm();
      if (!isUInt<15>(Offset))
        continue;
      noteRewrite(NumFolded, MI);
      getBase(MI).ChangeToFrameIndex(getBase(*Address).getIndex());
      getDisplacement(MI).setImm(Offset);
    }
  return true;
}
