//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns bpf_probe_read_kernel() of a number into a plain load. The verifier
// allows that after bpf_rdonly_cast(), which it replaces by a move, and the JIT
// makes a load that faults give zero, as the helper does.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_LOADKERNELMEMORY_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_LOADKERNELMEMORY_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct LoadKernelMemoryPass : PassInfoMixin<LoadKernelMemoryPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_LOADKERNELMEMORY_H
