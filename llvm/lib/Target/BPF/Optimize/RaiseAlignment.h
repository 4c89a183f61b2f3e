//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access that is not known to be aligned is done a byte at a time, and
// neighbours are not merged. This raises each access to the alignment that the
// verifier will find, after raising that of the variables on the stack.
//
// With `+allows-misaligned-mem-access` it also treats an access as aligned
// wherever the verifier does not check: everywhere but the stack and context.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_RAISEALIGNMENT_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_RAISEALIGNMENT_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct RaiseAlignmentPass : PassInfoMixin<RaiseAlignmentPass> {
  explicit RaiseAlignmentPass(bool AllowsMisaligned)
      : AllowsMisaligned(AllowsMisaligned) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);

  bool AllowsMisaligned;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_RAISEALIGNMENT_H
