//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks runs of globals that lie so close together that one address reaches
// them all with a displacement.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_GROUPGLOBALS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_GROUPGLOBALS_H

#include "llvm/IR/PassManager.h"
#include <optional>

namespace llvm {
class GlobalValue;
class TargetMachine;

namespace bpf {

struct GroupGlobalsPass : PassInfoMixin<GroupGlobalsPass> {
  explicit GroupGlobalsPass(const TargetMachine &TM) : TM(TM) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);

  const TargetMachine &TM;
};

/// The group that holds the byte at \p Offset in \p Global, if any.
std::optional<unsigned> getGlobalGroup(const GlobalValue &Global,
                                       int64_t Offset);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_GROUPGLOBALS_H
