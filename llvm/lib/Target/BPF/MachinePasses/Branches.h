//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The passes that reshape control flow after allocation work with every jump
// written out, so that the order of blocks does not matter to them. Block
// layout then chooses the order and removes the jumps that it can.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_BRANCHES_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_BRANCHES_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

/// How a block ends: `if Cond goto Taken; goto Otherwise`, or with no condition
/// and no `Taken`.
struct BlockEnd {
  SmallVector<MachineOperand, 3> Cond;
  MachineBasicBlock *Taken = nullptr;
  MachineBasicBlock *Otherwise = nullptr;

  /// Nothing for an exit or an indirect jump.
  static std::optional<BlockEnd> of(MachineBasicBlock &MBB);
  /// Exchanges the destinations, if the condition has an inverse.
  bool invert(const MachineFunction &MF);
  /// Replaces the jumps of \p MBB, leaving out a `goto` to \p Next. The list
  /// of successors is the caller's concern.
  void write(MachineBasicBlock &MBB,
             const MachineBasicBlock *Next = nullptr) const;
};

/// Returns whether any were missing.
bool writeOutJumps(MachineFunction &MF);

/// Whether something other than a jump refers to \p MBB.
inline bool isPinned(const MachineBasicBlock &MBB) {
  return MBB.isEntryBlock() || MBB.hasAddressTaken() ||
         MBB.isInlineAsmBrIndirectTarget();
}

/// The instructions of \p MBB before its jumps, without debug instructions.
inline auto getBody(MachineBasicBlock &MBB) {
  return instructionsWithoutDebug(MBB.begin(), MBB.getFirstTerminator());
}

inline bool onlyExits(MachineBasicBlock &MBB) {
  return MBB.isReturnBlock() && getBody(MBB).empty();
}

/// Sends the edges from \p Group to \p Join through the new block \p Shared.
void routeThrough(MachineBasicBlock &Shared,
                  ArrayRef<MachineBasicBlock *> Group, MachineBasicBlock &Join);

Register getInput(const MachineInstr &PHI, const MachineBasicBlock &From);
void removeInputs(MachineInstr &PHI, ArrayRef<MachineBasicBlock *> From);

/// Makes \p PHI take \p Value from \p Shared in place of what \p Group brought.
void replaceInputs(MachineInstr &PHI, ArrayRef<MachineBasicBlock *> Group,
                   Register Value, MachineBasicBlock &Shared);

/// Sends jumps past empty blocks, and joins a block to its only predecessor.
void tidyBlocks(MachineFunction &MF);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_BRANCHES_H
