//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For size, a loop under `#pragma unroll` is held back from LLVM's unroller. It
// gets its pragma back where it turns out to need it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_HOLDLOOPS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_HOLDLOOPS_H

#include "Expand/Programs.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class LoopInfo;

namespace bpf {

void holdLoops(const LoopInfo &Loops);

bool hasHeldLoop(const Function &F);
bool hasUnheldLoop(const Function &F);

// A loop that is released is unrolled, or has its rounds made calls. These
// return the functions that they have changed or made.

/// Releases each loop whose counter must become a constant, or that is long.
FunctionSet releaseUnfitLoops(Module &M, StringRef CPU, bool MayCall,
                              FunctionAnalysisManager &FAM);

/// Releases the loops of the programs that have no other, in copies of the
/// functions that they share with those that have.
FunctionSet releaseFirstLoops(Module &M, StringRef CPU,
                              FunctionAnalysisManager &FAM);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_HOLDLOOPS_H
