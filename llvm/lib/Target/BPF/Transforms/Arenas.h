//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An arena is memory shared with user space. A pointer into it is in a non-zero
// address space and holds the user's address; the kernel allows an access only
// after a cast to address space 0.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_ARENAS_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_ARENAS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

/// Folds a cast, getelementptrs and the cast back into getelementptrs.
struct SimplifyArenaCastsPass : PassInfoMixin<SimplifyArenaCastsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

/// Casts the address of every access to an arena, and gives the arena's globals
/// their section. Runs after all passes that could make such an access.
struct LowerArenasPass : PassInfoMixin<LowerArenasPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Whether a pointer into an arena may reach any function of \p M, as a plain
/// argument or result too.
bool usesArena(const Module &M);
/// The same without a search. Valid after LowerArenasPass.
bool hasArenaCasts(const Module &M);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_ARENAS_H
