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
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-order-stack-sums"
ALWAYS_ENABLED_STATISTIC(NumExchanged, "Pointers made the first operand");

/// Whether \p V may be the address of a variable in some frame.
static bool mayPointToStack(const Value &V, PointerKinds &Kinds) {
  PointerKindSet Possible = Kinds.getPossibleKinds(&V);
  return Possible.getKind() == PointerKind::Stack ||
         (Possible.contains(PointerKind::Stack) &&
          (V.getType()->isPointerTy() ||
           any_of(V.users(), IsaPred<IntToPtrInst>)));
}

static bool mayLoadStackPointer(const MachineInstr &MI, PointerKinds &Kinds) {
  const Value *From =
      MI.getOpcode() == BPF::LDX64 ? getAccessedPointer(MI) : nullptr;
  return From && !isa<Constant>(From) &&
         any_of(From->users(), [&](const User *U) {
           return isa<LoadInst>(U) && mayPointToStack(*U, Kinds);
         });
}

/// The addresses of the function's own variables, and of its callers'.
static SetVector<Register> findStackPointers(const MachineFunction &MF) {
  SetVector<Register> Pointers;
  PointerKinds Kinds;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.getOpcode() == BPF::FRAME_ADDRESS ||
          mayLoadStackPointer(MI, Kinds))
        Pointers.insert(MI.getOperand(0).getReg());

  SmallVector<bool> IsPointer;
  for (const Argument &Arg : MF.getFunction().args()) {
    size_t First = IsPointer.size();
    IsPointer.append(
        divideCeil(MF.getDataLayout().getTypeStoreSize(Arg.getType()), 8),
        mayPointToStack(Arg, Kinds));
    // A small struct comes as an array of registers.
    for (const User *U : Arg.users())
      if (const auto *Part = dyn_cast<ExtractValueInst>(U);
          Part && First + Part->getIndices()[0] < IsPointer.size())
        IsPointer[First + Part->getIndices()[0]] |=
            mayPointToStack(*Part, Kinds);
  }
  for (const MachineInstr &MI : MF.front()) {
    if (MI.isCall())
      break;
    if (!MI.isCopy() || !MI.getOperand(1).getReg().isPhysical())
      continue;
    unsigned Index = getRegNumber(MI.getOperand(1).getReg()) - 1;
    if (Index < IsPointer.size() && IsPointer[Index])
      Pointers.insert(MI.getOperand(0).getReg());
  }
  return Pointers;
}

bool bpf::orderStackSums(MachineFunction &MF) {
  if (MF.getFunction().hasSection() && !MF.getFunction().hasLocalLinkage())
    return false;
  SetVector<Register> Pointers = findStackPointers(MF);
  SmallPtrSet<const MachineInstr *, 8> Ordered;
  for (size_t Next = 0; Next != Pointers.size(); ++Next) {
    Register Pointer = Pointers[Next];
    if (!Pointer.isVirtual())
      continue;
    for (MachineInstr *MI : to_vector(make_pointer_range(
             MF.getRegInfo().use_nodbg_instructions(Pointer)))) {
      if (MI->isPHI() || MI->isCopy() || InstrFacts(*MI).is(AluOp::Add))
        Pointers.insert(MI->getOperand(0).getReg());
      if (MI->isInlineAsm())
        for (const MachineOperand &Use : MI->all_uses())
          if (Use.getReg() == Pointer && Use.isTied())
            Pointers.insert(
                MI->getOperand(MI->findTiedOperandIdx(Use.getOperandNo()))
                    .getReg());
      // Of two that may be pointers, the one that was found first is surer.
      if (MI->getOpcode() != BPF::ADD_rr || !Ordered.insert(MI).second)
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
