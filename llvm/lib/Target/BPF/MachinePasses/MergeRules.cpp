//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When one instruction may stand for two.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/MergeRules.h"
#include "Analysis/PointerKind.h"
#include "Kernel/CallSites.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

static Specialization getSpecialization(const MachineOperand &Callee) {
  if (Callee.isImm())
    return getHelperSpecialization(Callee.getImm());
  if (!Callee.isGlobal())
    return Specialization::NeedsSameArguments;
  // A loader looks in the kernel for whatever the program does not define.
  return Callee.getGlobal()->isDeclarationForLinker()
             ? getKfuncSpecialization(Callee.getGlobal()->getName())
             : Specialization::None;
}

CallAgreement bpf::getNeededAgreement(const MachineInstr &Call) {
  switch (getSpecialization(Call.getOperand(0))) {
  case Specialization::None:
    return CallAgreement::Nothing;
  case Specialization::FasterForOneMap:
    return CallAgreement::FirstArgument;
  default:
    return CallAgreement::AllArguments;
  }
}

bool bpf::canShareAccess(const MachineInstr &A, const MachineInstr &B,
                         PointerKinds &Kinds) {
  if (getBase(A).isFI() || getBase(A).getReg() == BPF::R10)
    return true;
  return Kinds.canShareAccess(getAccessedPointer(A), getAccessedPointer(B));
}

bool bpf::isUnmergeable(const MachineInstr &MI) {
  return MI.isInlineAsm() || MI.isPosition() || MI.isPHI() ||
         MI.getFlag(MachineInstr::NoMerge);
}

bool bpf::forbidsMerging(const MachineFunction &MF) {
  // The kernel narrows, in place, arithmetic that ever sees an arena pointer.
  return any_of(MF, [](const MachineBasicBlock &MBB) {
    return any_of(MBB, [](const MachineInstr &MI) {
      return MI.getOpcode() == BPF::ADDR_SPACE_CAST;
    });
  });
}

void bpf::absorb(MachineInstr &Kept, const MachineInstr &Twin) {
  if (Kept.getDebugLoc() != Twin.getDebugLoc())
    Kept.setDebugLoc(
        DebugLoc::getMergedLocation(Kept.getDebugLoc(), Twin.getDebugLoc()));
  // The first memory operand still tells the kind of both.
  if (Kept.mayLoadOrStore() && !Kept.isCall())
    Kept.cloneMergedMemRefs(*Kept.getMF(), {&Kept, &Twin});
  Kept.setFlags(Kept.getFlags() & Twin.getFlags());
}
