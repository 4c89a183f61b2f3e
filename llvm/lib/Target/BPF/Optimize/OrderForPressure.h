//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instructions are selected in the order of the IR, in which the optimizer may
// compute every term of a sum before it adds the first two. Where that would
// spill, this finds an order that keeps fewer values waiting.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_ORDERFORPRESSURE_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_ORDERFORPRESSURE_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct OrderForPressurePass : PassInfoMixin<OrderForPressurePass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_ORDERFORPRESSURE_H
