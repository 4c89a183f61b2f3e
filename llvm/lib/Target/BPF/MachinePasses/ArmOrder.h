//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which arm of a branch the verifier should follow first.
//
// Usually the one that does more: it tends to end in the more general state,
// against which the other is then pruned. But the verifier remembers every
// branch on its current path, and at most 8192 of them, so in a loop of very
// many rounds it is the one that does less.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_ARMORDER_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_ARMORDER_H

#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace llvm::bpf {

class ArmOrder {
public:
  explicit ArmOrder(MachineFunction &MF);

  /// Higher for the arm that should come first; 0 if it does not matter.
  int getUrgency(const MachineBasicBlock &From,
                 const MachineBasicBlock &Arm) const;

  /// Whether following \p Arm before \p Other is worth a `goto` to avoid.
  bool mustWait(const MachineBasicBlock &From, const MachineBasicBlock &Arm,
                const MachineBasicBlock &Other) const;

  bool leavesLoop(const MachineBasicBlock &From,
                  const MachineBasicBlock &Arm) const {
    const MachineLoop *Loop = Loops.getLoopFor(&From);
    return Loop && !Loop->contains(&Arm);
  }

private:
  void findLongLoops(MachineFunction &MF);

  MachineDominatorTree Dominators;
  MachineLoopInfo Loops;
  /// For each block, the instructions on its longest way out, without jumps
  /// back.
  SmallVector<int> Longest;
  /// Those that put many branches on a path.
  SmallPtrSet<const MachineLoop *, 4> LongLoops;
  /// Whether a path may have more branches than the verifier remembers.
  bool MayFillStack = false;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_ARMORDER_H
