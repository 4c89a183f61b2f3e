//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection sees one block at a time. This folds the address of a
// stack object into accesses in other blocks.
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

bool bpf::foldAddresses(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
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
