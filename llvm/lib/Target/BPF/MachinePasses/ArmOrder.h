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
// The walk goes on in the caller of a static function. A constant result is
// most often a failure, on which the caller skips its work. If that comes
// first, the caller's loops are walked again for each wider state that follows.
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

  /// Whether the caller gets a constant by \p Arm, and perhaps an unknown
  /// result by \p Other.
  bool givesUp(const MachineBasicBlock &From, const MachineBasicBlock &Arm,
               const MachineBasicBlock &Other) const;

  bool leavesLoop(const MachineBasicBlock &From,
                  const MachineBasicBlock &Arm) const {
    const MachineLoop *Loop = Loops.getLoopFor(&From);
    return Loop && !Loop->contains(&Arm);
  }

private:
  /// What the paths from a block to the exit leave in r0, as a set.
  enum Result : uint8_t { Constant = 1, Computed = 2, Unchanged = 4 };

  void findLongLoops(MachineFunction &MF);
  void findResults(MachineFunction &MF);
  static uint8_t getResults(const MachineBasicBlock &From, uint8_t After);

  MachineDominatorTree Dominators;
  MachineLoopInfo Loops;
  /// For each block, the instructions on its longest way out, without jumps
  /// back.
  SmallVector<int> Longest;
  /// For each block. Empty unless the function's result goes to a caller.
  SmallVector<uint8_t> Results;
  /// Those that put many branches on a path.
  SmallPtrSet<const MachineLoop *, 4> LongLoops;
  /// Whether a path may have more branches than the verifier remembers.
  bool MayFillStack = false;
  /// Whether one does.
  const bool FillsStack;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_ARMORDER_H
