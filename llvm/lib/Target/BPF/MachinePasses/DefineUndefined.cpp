//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier refuses any read of a register that was never written, even a
// copy or a spill whose result is ignored. Undefined values that may meet one
// are made zero. An undefined argument or result is read by nobody, and stays.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;

#define DEBUG_TYPE "bpf-define-undefined"
ALWAYS_ENABLED_STATISTIC(NumDefined, "Undefined values made zero");

bool bpf::defineUndefined(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto PassesOn = [](const MachineInstr &MI) {
    return MI.isCopy() && MI.getOperand(0).getReg().isPhysical();
  };
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (!MI.isImplicitDef())
        continue;
      Register Reg = MI.getOperand(0).getReg();
      if (!Reg.isVirtual() || all_of(MRI.use_nodbg_instructions(Reg), PassesOn))
        continue;
      bpf::noteRewrite(NumDefined, MI);
      setOpcode(MI, BPF::MOV_ri);
      MI.addOperand(MachineOperand::CreateImm(0));
      Changed = true;
    }
  return Changed;
}
