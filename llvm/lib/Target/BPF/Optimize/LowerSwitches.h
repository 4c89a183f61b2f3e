//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowers a switch to comparisons of the value itself: a short chain, under a
// binary search if there are many cases. LLVM's lowering is longer on BPF, and
// its range and bit tests work on a copy, which leaves the value unbounded for
// the verifier.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_LOWERSWITCHES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_LOWERSWITCHES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct LowerSwitchesPass : PassInfoMixin<LowerSwitchesPass> {
  /// A switch with \p MinTableEntries cases or more is left to become a table.
  /// \p Width is that of the narrowest comparison that the CPU has.
  LowerSwitchesPass(unsigned MinTableEntries, unsigned Width)
      : MinTableEntries(MinTableEntries), Width(Width) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);

  unsigned MinTableEntries, Width;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_LOWERSWITCHES_H
