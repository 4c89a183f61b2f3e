//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a program dispatches on one number several times, a later switch may
// have cases that an earlier one has sent elsewhere. LLVM knows only a range of
// the number there, and so does the verifier, which would walk all that code.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_DROPEXCLUDEDCASES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_DROPEXCLUDEDCASES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct DropExcludedCasesPass : PassInfoMixin<DropExcludedCasesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_DROPEXCLUDEDCASES_H
