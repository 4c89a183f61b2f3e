//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program that must load on kernels without loops may still have calls. For
// size, a loop that is to be unrolled there becomes a function for one round,
// which is called once for each.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREROUNDS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREROUNDS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;

namespace bpf {

/// Returns the function, which is held back from inlining; or null, if \p L
/// cannot be replaced or the calls would be no shorter. Either way, the
/// analyses of the loop's function are lost.
Function *shareRounds(Loop &L, FunctionAnalysisManager &FAM);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREROUNDS_H
