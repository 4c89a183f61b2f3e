//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How a pass tells what it has done: to `-save-stats` in every build, and to
// `-bpf-debug-only` in one with assertions.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_REWRITES_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_REWRITES_H

#include "llvm/ADT/Statistic.h"

namespace llvm {
class Instruction;
class MachineBasicBlock;
class MachineInstr;

namespace bpf {
/// Counts one rewrite of this \p Kind, and shows what is about to change.
void noteRewrite(TrackingStatistic &Kind, const Instruction &I);
void noteRewrite(TrackingStatistic &Kind, const MachineInstr &MI);
void noteRewrite(TrackingStatistic &Kind, const MachineBasicBlock &MBB);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_REWRITES_H
