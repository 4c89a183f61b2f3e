//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where size matters more, makes functions of the sequences that macros repeat
// all over a program: a probe read with its temporary, a lookup with its key,
// and long fills and copies.
//
// Runs after the repairs, which must see the helpers themselves.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREIDIOMS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREIDIOMS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ShareIdiomsPass : PassInfoMixin<ShareIdiomsPass> {
  explicit ShareIdiomsPass(StringRef CPU) : CPU(CPU) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);

private:
  StringRef CPU;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREIDIOMS_H
