//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tests the range of a `char` or a `short` without extending it for each
// comparison. No jump is narrower than 32 bits.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_NARROWRANGES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_NARROWRANGES_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

class NarrowRangesPass : public PassInfoMixin<NarrowRangesPass> {
public:
  explicit NarrowRangesPass(unsigned JumpWidth) : JumpWidth(JumpWidth) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);

private:
  unsigned JumpWidth;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_NARROWRANGES_H
