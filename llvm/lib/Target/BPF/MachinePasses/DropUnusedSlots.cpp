//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Frees the stack of variables whose accesses have all been optimized away.
// LLVM's stack colouring lets such a variable share with no other, and keeps
// it.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-drop-unused-slots"
ALWAYS_ENABLED_STATISTIC(NumDropped, "Stack objects that nothing used");

bool bpf::dropUnusedSlots(MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  BitVector Unused(Frame.getObjectIndexEnd(), true);
  SmallVector<MachineOperand *> Mentions;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &MO : MI.operands()) {
        if (!MO.isFI() || MO.getIndex() < 0)
          continue;
        if (MI.isDebugValue() || MI.isLifetimeMarker())
          Mentions.push_back(&MO);
        else
          Unused.reset(MO.getIndex());
      }
  if (Unused.none())
    return false;

  for (MachineOperand *MO : Mentions) {
    if (!Unused[MO->getIndex()])
      continue;
    if (MO->getParent()->isLifetimeMarker())
      MO->getParent()->eraseFromParent();
    else
      MO->ChangeToRegister(Register(), /*isDef=*/false);
  }
  erase_if(MF.getVariableDbgInfo(), [&](const auto &Variable) {
    return Variable.inStackSlot() && Variable.getStackSlot() >= 0 &&
           Unused[Variable.getStackSlot()];
  });
  for (int FI : Unused.set_bits())
    if (!Frame.isDeadObjectIndex(FI)) {
      noteRewrite(NumDropped, MF.front());
      Frame.RemoveStackObject(FI);
    }
  return true;
}
