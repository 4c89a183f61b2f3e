//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns `a && b` and `a || b` into one jump for each comparison, wherever the
// result is used. As values they would take three slots and a fork of the
// verifier's path each, and the final test would teach it nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_SPLITCONDITIONS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_SPLITCONDITIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct SplitConditionsPass : PassInfoMixin<SplitConditionsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_SPLITCONDITIONS_H
