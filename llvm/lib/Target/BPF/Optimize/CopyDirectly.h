//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs that build records use a probe read as their memcpy(). From their
// own memory it cannot fail, and a small number is quicker stored.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_COPYDIRECTLY_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_COPYDIRECTLY_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct CopyDirectlyPass : PassInfoMixin<CopyDirectlyPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_COPYDIRECTLY_H
