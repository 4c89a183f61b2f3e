//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parsers check a packet header by header. Where a packet that is too short for
// a later header would come to the same end whatever it held, the first check
// asks for both, and the second goes:
//
//   if (p + 14 > end) return 2;           if (p + 34 > end) return 2;
//   if (p[12] != 8) return 2;       =>    if (p[12] != 8) return 2;
//   if (p + 34 > end) return 2;
//
// Runs after the repairs, which put checks in this form.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_MERGEPACKETCHECKS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_MERGEPACKETCHECKS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct MergePacketChecksPass : PassInfoMixin<MergePacketChecksPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_MERGEPACKETCHECKS_H
