//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Helpers are most of a program's run time, and layers of inlined functions ask
// them the same questions: for the current task, for an array's first entry,
// for the same pointer on the way to different fields. The optimizer takes
// each call for one that may do anything.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSERESULTS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSERESULTS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ReuseResultsPass : PassInfoMixin<ReuseResultsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSERESULTS_H
