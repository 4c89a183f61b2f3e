//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes volatile the accesses whose width or order the DAG combiner would
// change, where the verifier or the user depends on it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ISEL_PINACCESSES_H
#define LLVM_LIB_TARGET_BPF_ISEL_PINACCESSES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct PinAccessesPass : PassInfoMixin<PinAccessesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ISEL_PINACCESSES_H
