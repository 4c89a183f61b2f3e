//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In `index += pointer` the verifier forgets which frame the pointer is into,
// and takes the outermost. So where there may be several frames, a pointer to
// the stack is the operand that is overwritten.
//
// Runs on SSA form, after every pass of ours that exchanges operands.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Machine/InstrFlags.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-order-stack-sums"
ALWAYS_ENABLED_STATISTIC(NumExchanged, "Pointers made the first operand");

/// The addresses of the function's own variables, and of its callers'.
static SetVector<Register> findStackPointers(const MachineFunction &MF) {
  SetVector<Register> Pointers;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.getOpcode() == BPF::FRAME_ADDRESS)
        Pointers.insert(MI.getOperand(0).getReg());
  PointerKinds Kinds;
  const Function &F = MF.getFunction();
  for (const MachineInstr &MI : MF.front()) {
    if (!MI.isCopy() || !MI.getOperand(1).getReg().isPhysical())
      continue;
    unsigned Index = getRegNumber(MI.getOperand(1).getReg()) - 1;
    if (F.hasLocalLinkage() && Index < F.arg_size() &&
        F.getArg(Index)->getType()->isPointerTy() &&
        Kinds.getPossibleKinds(F.getArg(Index)).contains(PointerKind::Stack))
      Pointers.insert(MI.getOperand(0).getReg());
  }
  return Pointers;
}

bool bpf::orderStackSums(MachineFunction &MF) {
  if (MF.getFunction().hasSection() && !MF.getFunction().hasLocalLinkage())
    return false;
  SetVector<Register> Pointers = findStackPointers(MF);
  for (size_t Next = 0; Next != Pointers.size(); ++Next) {
    Register Pointer = Pointers[Next];
    if (!Pointer.isVirtual())
      continue;
    for (MachineInstr *MI : to_vector(make_pointer_range(
             MF.getRegInfo().use_nodbg_instructions(Pointer)))) {
      if (MI->isPHI() || MI->isCopy() || InstrFacts(*MI).is(AluOp::Add))
        Pointers.insert(MI->getOperand(0).getReg());
      if (MI->getOpcode() != BPF::ADD_rr)
        continue;
      MI->setFlag(KeepsOperandOrder);
      if (MI->getOperand(2).getReg() == Pointer) {
        noteRewrite(NumExchanged, *MI);
        MI->getOperand(2).setReg(MI->getOperand(1).getReg());
        MI->getOperand(1).setReg(Pointer);
        MI->clearKillInfo();
      }
    }
  }
  return !Pointers.empty();
}
