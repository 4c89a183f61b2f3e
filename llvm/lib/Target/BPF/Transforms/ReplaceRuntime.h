//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts the backend's routines in the place of those that Rust or Zig brings.
//
// A panic formats a message and ends in a handler that can only loop, and
// neither loads. It becomes a call of `__bpf_panic`, where the program will
// stop. This runs before the optimiser, which then drops the message.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_REPLACERUNTIME_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_REPLACERUNTIME_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

constexpr StringLiteral PanicRoutine = "__bpf_panic";

struct ReplaceRuntimePass : PassInfoMixin<ReplaceRuntimePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_REPLACERUNTIME_H
