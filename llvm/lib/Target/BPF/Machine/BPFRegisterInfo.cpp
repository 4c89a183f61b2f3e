//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers as the allocator sees them, and addresses of stack objects.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFRegisterInfo.h"
#include "Machine/BPFFrameLowering.h"
#include "Machine/BPFSubtarget.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

#define GET_REGINFO_TARGET_DESC
#include "BPFGenRegisterInfo.inc"
#include "Machine/BPFMachineFunctionInfo.h"
#include "llvm/CodeGen/LiveIntervals.h"

using namespace llvm;

BPFRegisterInfo::BPFRegisterInfo() : BPFGenRegisterInfo(BPF::R0) {}

const MCPhysReg *
BPFRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  // The kernel saves r6-r9, so a function uses them as freely as the others.
  static constexpr MCPhysReg None[] = {0};
  return None;
}

const uint32_t *BPFRegisterInfo::getCallPreservedMask(const MachineFunction &,
                                                      CallingConv::ID) const {
  return CSR_RegMask;
}

BitVector BPFRegisterInfo::getReservedRegs(const MachineFunction &) const {
  BitVector Reserved(getNumRegs());
  markSuperRegs(Reserved, BPF::W10);
  markSuperRegs(Reserved, BPF::W11);
  return Reserved;
}

Register BPFRegisterInfo::getFrameRegister(const MachineFunction &) const {
  return BPF::R10;
}

bool BPFRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator MI, int,
                                          unsigned FIOperandNum,
                                          RegScavenger *) const {
  // A frame too deep for the displacement is refused by the frame limit.
  MachineOperand &Base = MI->getOperand(FIOperandNum);
  MachineOperand &Displacement = MI->getOperand(FIOperandNum + 1);
  Displacement.setImm(
      Displacement.getImm() +
      MI->getMF()->getFrameInfo().getObjectOffset(Base.getIndex()));
  Base.ChangeToRegister(BPF::R10, /*isDef=*/false);
  return false;
}

/// Joined with a value that lives through a call, one that does not would take
/// one of the four saved registers too. A copy is cheaper than a spill.
bool BPFRegisterInfo::shouldCoalesce(MachineInstr *Copy,
                                     const TargetRegisterClass *, unsigned,
                                     const TargetRegisterClass *, unsigned,
                                     const TargetRegisterClass *,
                                     LiveIntervals &LIS) const {
  if (!Copy->isCopy() ||
      !Copy->getMF()->getInfo<BPFMachineFunctionInfo>()->IsStackShort)
    return true;
  auto CrossesCall = [&](unsigned Operand) {
    BitVector Usable;
    return LIS.checkRegMaskInterference(
        LIS.getInterval(Copy->getOperand(Operand).getReg()), Usable);
  };
  return CrossesCall(0) == CrossesCall(1);
}

MCRegister BPFRegisterInfo::getWholeRegister(MCRegister Reg) const {
  MCRegister Whole = getMatchingSuperReg(Reg, BPF::sub_32, &BPF::GPRRegClass);
  return Whole ? Whole : Reg;
}
