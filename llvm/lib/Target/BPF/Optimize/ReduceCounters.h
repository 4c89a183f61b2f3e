//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Strength reduction, of those counters alone that the verifier knows exactly
// in every round. Nothing about them rests on a check, so nothing is lost:
//
//   for (i = 0; i != 8; i++)   =>   for (i = 0; i != 32; i += 4)
//     f(words + 4 * i);               f(words + i);
//
// Runs after the repairs, which look for loops as the optimizer leaves them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_REDUCECOUNTERS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_REDUCECOUNTERS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ReduceCountersPass : PassInfoMixin<ReduceCountersPass> {
  explicit ReduceCountersPass(bool HasAlu32) : HasAlu32(HasAlu32) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);

private:
  bool HasAlu32;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_REDUCECOUNTERS_H
