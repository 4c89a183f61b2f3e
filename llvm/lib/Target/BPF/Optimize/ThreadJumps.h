//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sends a path past the tests whose outcome it has settled, as in
// `err = -EINVAL; goto out; ... out: if (err < 0)`. Barriers hide many of them
// from LLVM's jump threading, which would also remove checks that only it can
// see through. This knows no more than the verifier does: constants, and the
// test that was just made.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_THREADJUMPS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_THREADJUMPS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

struct ThreadJumpsPass : PassInfoMixin<ThreadJumpsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_THREADJUMPS_H
