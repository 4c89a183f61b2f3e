//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stores a constant without putting it in a register first.
//
// Runs on SSA form, after CO-RE offsets are folded.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

bool bpf::makeImmediateStores(MachineFunction &MF) {
  if (!getSubtarget(MF).hasStoreImm())
    return false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      InstrFacts Facts(MI);
      if (!Facts.isRegisterStore())
        continue;
      const MachineInstr *Def = getDefinition(MI.getOperand(0));
      std::optional<int64_t> Value =
          Def ? getMovedConstant(*Def) : std::nullopt;
      if (!Value || (Facts.accessBytes() == 8 && !isInt<32>(*Value)))
        continue;
      setOpcode(MI, getStoreOpcode(Facts.accessBytes(), true));
      MI.getOperand(0).ChangeToImmediate(SignExtend64<32>(*Value));
    }
  return true;
}
