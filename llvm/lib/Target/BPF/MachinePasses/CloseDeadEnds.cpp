//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier does not know that a point is unreachable or that a call does
// not return. It would walk on into whatever comes next, or off the end of the
// function, which it refuses. Such a path is given an exit.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Options.h"
#include "Support/Rewrites.h"

using namespace llvm;

#define DEBUG_TYPE "bpf-close-dead-ends"
ALWAYS_ENABLED_STATISTIC(NumDeadEnds, "Paths without an end");

/// The last instruction of \p MBB that will be emitted.
static const MachineInstr *getLastEmitted(const MachineBasicBlock &MBB) {
  for (const MachineInstr &MI : reverse(MBB))
    if (!MI.isTransient())
      return &MI;
  return nullptr;
}

bool bpf::closeDeadEnds(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  const BPFInstrInfo &TII = *getSubtarget(MF).getInstrInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF) {
    const MachineInstr *Last = MBB.succ_empty() ? getLastEmitted(MBB) : nullptr;
    // Assembly that does not fall through has its own exit or jump, and the
    // verifier refuses an instruction that nothing reaches.
    if (!MBB.succ_empty() ||
        (Last && (Last->isBarrier() || Last->isInlineAsm())))
      continue;
    bpf::noteRewrite(NumDeadEnds, MBB);
    DebugLoc DL = MBB.findPrevDebugLoc(MBB.instr_end());
    if (Last && Last->isCall()) {
      BuildMI(&MBB, DL, TII.get(BPF::EXIT));
    } else if (marksUnreachable() || !MBB.isEntryBlock()) {
      BuildMI(&MBB, DL, TII.get(BPF::MOV_ri), BPF::R0).addImm(0);
      BuildMI(&MBB, DL, TII.get(BPF::EXIT)).addReg(BPF::R0, RegState::Implicit);
    }
    Changed = true;
  }
  return Changed;
}
