//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM takes the line from an instruction that it sinks, so that a debugger
// does not jump back. Nobody steps through BPF, but the verifier's log and our
// warnings would blame a neighbouring statement. These passes give it back.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFMachineFunctionInfo.h"
#include "MachinePasses/Passes.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

bool bpf::rememberLines(MachineFunction &MF) {
  auto &Lines = MF.getInfo<BPFMachineFunctionInfo>()->Lines;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.getDebugLoc() && MI.getNumExplicitDefs() &&
          MI.getOperand(0).getReg().isVirtual())
        Lines.emplace_back(MI.getOperand(0).getReg(), MI.getDebugLoc());
  return false;
}

bool bpf::restoreLines(MachineFunction &MF) {
  bool Changed = false;
  for (auto &[Defined, Line] :
       std::exchange(MF.getInfo<BPFMachineFunctionInfo>()->Lines, {}))
    if (MachineInstr *MI = MF.getRegInfo().getUniqueVRegDef(Defined);
        MI && MI->getDebugLoc() != Line) {
      MI->setDebugLoc(Line);
      Changed = true;
    }
  return Changed;
}
