//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes a variable that is always up to date in its stack slot as living
// there, and any other by what each assignment leaves. LLVM's assignment
// tracking finds a little more, but takes a fourteenth of the compile time.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_DECLAREVARIABLES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_DECLAREVARIABLES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct DeclareVariablesPass : PassInfoMixin<DeclareVariablesPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
};

} // namespace llvm::bpf

#endif
