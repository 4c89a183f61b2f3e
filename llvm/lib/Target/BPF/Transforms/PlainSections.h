//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keeps code and data out of the sections that LLVM would name after them.
//
// Loaders take a function in `.text.unlikely.` or `.text._Z1f` for a program,
// and know no `.bss._Z1x`.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_PLAINSECTIONS_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_PLAINSECTIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

/// Drops comdats, and the prefixes that CodeGenPrepare gives to cold functions.
struct PlainSectionsPass : PassInfoMixin<PlainSectionsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_PLAINSECTIONS_H
