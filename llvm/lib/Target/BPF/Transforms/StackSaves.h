//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// BPF has no stack pointer to save and restore. Clang brackets every array of
// variable length with these calls, even one whose length the optimizer will
// find to be constant, and they would keep it from becoming a fixed object.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_STACKSAVES_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_STACKSAVES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct RemoveStackSavesPass : PassInfoMixin<RemoveStackSavesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_STACKSAVES_H
