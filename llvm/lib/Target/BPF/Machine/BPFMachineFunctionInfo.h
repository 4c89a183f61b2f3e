//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Per-function target state. Tools that copy a function, such as llvm-reduce,
// need an object that can be cloned.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_BPFMACHINEFUNCTIONINFO_H
#define LLVM_LIB_TARGET_BPF_MACHINE_BPFMACHINEFUNCTIONINFO_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

struct BPFMachineFunctionInfo final : MachineFunctionInfo {
  BPFMachineFunctionInfo(const Function &, const TargetSubtargetInfo *) {}

  MachineFunctionInfo *
  clone(BumpPtrAllocator &, MachineFunction &DestMF,
        const DenseMap<MachineBasicBlock *, MachineBasicBlock *> &)
      const override {
    return DestMF.cloneInfo<BPFMachineFunctionInfo>(*this);
  }

  /// Whether a few spills would take the frame over a limit of the kernel's.
  bool IsStackShort = false;
  /// Whether the verifier would take a spill above a variable for always live.
  bool WantsSpillsLast = false;
  /// A bit for each promise that a machine pass has made so far.
  unsigned PromisesMade = 0;
  /// While LLVM sinks code, the line of each register's definition.
  std::vector<std::pair<Register, DebugLoc>> Lines;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINE_BPFMACHINEFUNCTIONINFO_H
