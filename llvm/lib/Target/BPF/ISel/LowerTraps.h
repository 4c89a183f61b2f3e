//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns traps into calls of the kernel's `__bpf_trap`, which the verifier
// refuses to reach. That gives its log a line to point at.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ISEL_LOWERTRAPS_H
#define LLVM_LIB_TARGET_BPF_ISEL_LOWERTRAPS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct LowerTrapsPass : PassInfoMixin<LowerTrapsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ISEL_LOWERTRAPS_H
