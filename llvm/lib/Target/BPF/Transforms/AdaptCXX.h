//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Frees C++ of what it expects from a linker and a runtime.
//
// Inline functions, templates and virtual tables become static, since each file
// that needs one defines it. They are then free of the kernel's calling
// convention, and can be expanded. Virtual tables lose their type information.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_ADAPTCXX_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_ADAPTCXX_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct AdaptCXXPass : PassInfoMixin<AdaptCXXPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_ADAPTCXX_H
