//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `if (pid && pid != current)` reads a `const volatile` setting twice. Loaders
// freeze it before any program runs, so the first value serves for both.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSESETTINGS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSESETTINGS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ReuseSettingsPass : PassInfoMixin<ReuseSettingsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_REUSESETTINGS_H
