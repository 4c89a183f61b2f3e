//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Variables share their place in the frame if their scopes do not overlap. But
// the scope of a key or of the buffer of a probe read is mostly far longer than
// its use. Cutting it down saves stack, and gives such variables one address,
// which can be kept in a register.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_SHORTENSCOPES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_SHORTENSCOPES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ShortenScopesPass : PassInfoMixin<ShortenScopesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_SHORTENSCOPES_H
