//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection can do only one thing with a relocation global: turn a
// plain load from it into an immediate. After this pass every use is such a
// load, and readRelocation() succeeds.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_LEGALIZERELOCATIONS_H
#define LLVM_LIB_TARGET_BPF_CORE_LEGALIZERELOCATIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct LegalizeRelocationsPass : PassInfoMixin<LegalizeRelocationsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CORE_LEGALIZERELOCATIONS_H
