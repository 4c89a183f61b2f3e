//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `event->pid = BPF_CORE_READ(task, pid)` has the helper fill a temporary, and
// copies that. The helper may as well fill the field: it writes every byte,
// even if it fails.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_READINPLACE_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_READINPLACE_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ReadInPlacePass : PassInfoMixin<ReadInPlacePass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_READINPLACE_H
