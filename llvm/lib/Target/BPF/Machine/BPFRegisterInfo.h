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

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_BPFREGISTERINFO_H
#define LLVM_LIB_TARGET_BPF_MACHINE_BPFREGISTERINFO_H

#include "llvm/CodeGen/TargetRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "BPFGenRegisterInfo.inc"

namespace llvm {

class BPFRegisterInfo final : public BPFGenRegisterInfo {
public:
  BPFRegisterInfo();

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override;
  BitVector getReservedRegs(const MachineFunction &) const override;
  Register getFrameRegister(const MachineFunction &) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int SPAdj,
                           unsigned FIOperandNum,
                           RegScavenger *RS) const override;
  bool shouldCoalesce(MachineInstr *Copy, const TargetRegisterClass *, unsigned,
                      const TargetRegisterClass *, unsigned,
                      const TargetRegisterClass *,
                      LiveIntervals &LIS) const override;

  /// Returns rN for wN, and any other register unchanged.
  MCRegister getWholeRegister(MCRegister Reg) const;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINE_BPFREGISTERINFO_H
