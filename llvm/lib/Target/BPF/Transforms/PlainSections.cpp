//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes the properties from which sections are chosen.
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlainSections.h"
#include "llvm/IR/Module.h"

using namespace llvm;

PreservedAnalyses bpf::PlainSectionsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  for (GlobalObject &Object : M.global_objects()) {
    // Linkers for BPF go by the symbol, which is weak.
    Object.setComdat(nullptr);
    Object.setMetadata(LLVMContext::MD_section_prefix, nullptr);
  }
  return PreservedAnalyses::all();
}
