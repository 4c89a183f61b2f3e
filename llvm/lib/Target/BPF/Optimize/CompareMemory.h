//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expands a memcmp of constant length that only asks whether two objects are
// equal, into loads as wide as their alignment allows. LLVM's expansion takes
// eight bytes at a time whatever the alignment, and each such load would be put
// together from bytes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPAREMEMORY_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPAREMEMORY_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

/// Whether \p I calls the library's memcmp, with a constant length.
bool isFixedMemCmp(const Instruction &I);

struct CompareMemoryPass : PassInfoMixin<CompareMemoryPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_COMPAREMEMORY_H
