//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Applies the remedies that rewrite IR, to the functions that need them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_RECOVER_H
#define LLVM_LIB_TARGET_BPF_RECOVER_RECOVER_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetMachine;

namespace bpf {

/// Comes after the expansions that make loops, and before that of stops.
struct RecoverPass : PassInfoMixin<RecoverPass> {
  explicit RecoverPass(const TargetMachine &TM) : TM(TM) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  const TargetMachine &TM;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_RECOVER_H
