//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Leaves only instructions that the kernel wants to see: expands the addresses
// of stack objects, which were one instruction for the passes before, and drops
// those that do nothing.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-mi-pemit-peephole"
ALWAYS_ENABLED_STATISTIC(NumFinished, "Instructions expanded or dropped");

static void expandFrameAddress(MachineInstr &MI) {
  assert(getBase(MI).isReg() && "the frame is not laid out");
  Register Dst = MI.getOperand(0).getReg();
  buildBefore(MI, BPF::MOV_rr, Dst).add(getBase(MI));
  if (int64_t Offset = getDisplacement(MI).getImm())
    buildBefore(MI, BPF::ADD_ri, Dst).addReg(Dst).addImm(Offset);
}

/// Whether \p MI is assembly that says only `may_goto` to the next instruction.
/// The verifier would take it for a loop that makes no progress.
static bool isEmptyMayGoto(const MachineInstr &MI) {
  if (MI.getOpcode() != TargetOpcode::INLINEASM_BR)
    return false;
  StringRef Text = StringRef(MI.getOperand(0).getSymbolName()).trim("; \t\r\n");
  if (!Text.consume_front("may_goto") || !Text.ltrim().starts_with("$") ||
      Text.find_first_of(";\n") != StringRef::npos ||
      count_if(MI.operands(), std::mem_fn(&MachineOperand::isMBB)) != 1)
    return false;
  const MachineBasicBlock *Target =
      find_if(MI.operands(), std::mem_fn(&MachineOperand::isMBB))->getMBB();

  auto Rest = std::next(MI.getIterator());
  for (const MachineBasicBlock *MBB = MI.getParent();;) {
    if (!all_of(make_range(Rest, MBB->instr_end()),
                std::mem_fn(&MachineInstr::isTransient)))
      return false;
    MBB = MBB->getNextNode();
    if (!MBB || MBB == Target)
      return MBB;
    Rest = MBB->instr_begin();
  }
}

bool bpf::finishInstructions(MachineFunction &MF) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : reverse(MF))
    for (MachineInstr &MI : make_early_inc_range(reverse(MBB))) {
      if (MI.getOpcode() == BPF::FRAME_ADDRESS)
        expandFrameAddress(MI);
      else if (!isEmptyMayGoto(MI))
        continue;
      noteRewrite(NumFinished, MI);
      MI.eraseFromParent();
      Changed = true;
    }
  return Changed;
}
