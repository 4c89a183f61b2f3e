//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's DAG combiner, two-address pass and coalescer take quadratic time in
// the length of a block. Long ones are cut into pieces, which block layout
// rejoins.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ISEL_CUTLONGBLOCKS_H
#define LLVM_LIB_TARGET_BPF_ISEL_CUTLONGBLOCKS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct CutLongBlocksPass : PassInfoMixin<CutLongBlocksPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ISEL_CUTLONGBLOCKS_H
