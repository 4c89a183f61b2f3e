//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Computes the result of a comparison by arithmetic where a jump would fork the
// verifier's path for nothing. Forty such forks in a sum are 2^40 paths.
//
// A jump also teaches the verifier a bound and leaves it an exact result on
// each path. So it stays wherever the result decides anything, unless the
// result only feeds a tally that many comparisons contribute to, or ends in a
// clamp that says all that the verifier needs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPUTECOMPARISONS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPUTECOMPARISONS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ComputeComparisonsPass : PassInfoMixin<ComputeComparisonsPass> {
  explicit ComputeComparisonsPass(bool HasAlu32) : HasAlu32(HasAlu32) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);

  bool HasAlu32;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPUTECOMPARISONS_H
