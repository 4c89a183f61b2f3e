//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The promises of the machine passes.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Promises.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isExtension(const MachineInstr &MI) {
  return MI.getOpcode() == BPF::ZEXT;
}

static bool isMissingJump(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (!Facts.isComparison())
    return false;
  const BPFSubtarget &STI = getSubtarget(*MI.getMF());
  return (isLessThan(Facts.condition()) && !STI.hasJmpExt()) ||
         (Facts.is32() && !STI.hasJmp32());
}

static bool isSlotNote(const MachineInstr &MI) {
  return MI.isDebugPHI() && MI.getOperand(0).isFI();
}

static bool isTargetPseudo(const MachineInstr &MI) {
  return isTargetSpecificOpcode(MI.getOpcode()) && MI.isPseudo();
}

namespace {
struct Promise {
  MachinePass Maker;
  const char *Text;
  bool (*IsBrokenBy)(const MachineInstr &);
};
} // namespace

static constexpr Promise Promises[] = {
    {MachinePass::removeExtensions, "every extension is a real instruction",
     isExtension},
    {MachinePass::avoidLessThan, "the CPU has every jump", isMissingJump},
    {MachinePass::clearStaleSlots, "no note of a stale slot is left",
     isSlotNote},
    {MachinePass::finishInstructions, "every instruction has an encoding",
     isTargetPseudo},
};

void bpf::checkPromises(MachineFunction &MF, MachinePass Last) {
  unsigned &Made = MF.getInfo<BPFMachineFunctionInfo>()->PromisesMade;
  for (auto [Index, P] : enumerate(Promises))
    Made |= unsigned(P.Maker == Last) << Index;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      for (auto [Index, P] : enumerate(Promises))
        if ((Made >> Index & 1) && P.IsBrokenBy(MI)) {
          errs() << MI;
          reportFatalInternalError("in '" + MF.getName() +
                                   "', it is no longer true that " + P.Text);
        }
}
