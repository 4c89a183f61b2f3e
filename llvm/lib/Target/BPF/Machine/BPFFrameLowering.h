//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stack frame. The kernel sets up r10 and saves registers itself, so there
// is no prologue or epilogue; objects lie below r10, the first one nearest.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_BPFFRAMELOWERING_H
#define LLVM_LIB_TARGET_BPF_MACHINE_BPFFRAMELOWERING_H

#include "llvm/CodeGen/TargetFrameLowering.h"

namespace llvm {

class BPFFrameLowering final : public TargetFrameLowering {
public:
  BPFFrameLowering();

  void emitPrologue(MachineFunction &, MachineBasicBlock &) const override {}
  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}

  StackOffset getFrameIndexReference(const MachineFunction &MF, int FI,
                                     Register &FrameReg) const override;
  void orderFrameObjects(const MachineFunction &MF,
                         SmallVectorImpl<int> &Objects) const override;

private:
  bool hasFPImpl(const MachineFunction &) const override { return true; }
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINE_BPFFRAMELOWERING_H
