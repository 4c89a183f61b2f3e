//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tally adds up the results of comparisons. With a jump for each, the
// verifier may have to walk every sum. Without, it knows only the least and the
// greatest, and not what the comparisons say of their operands.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_TALLIES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_TALLIES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class ICmpInst;

namespace bpf {
class PointerKinds;

/// `I` is `IfTrue` where `Compare` holds, else `IfFalse`.
struct Choice {
  Instruction *I;
  ICmpInst *Compare;
  Value *IfTrue, *IfFalse;
};

/// Whether \p V only ends up in memory or in a program's result. A sum has
/// wider bounds than jumps would show, so it may be no result that is checked.
bool decidesNothing(const Value *V, PointerKinds &Kinds, unsigned Depth = 0);

/// Those of \p Choices that are terms of tallies, and better without jumps.
SmallVector<Choice> findTallies(Function &F, ArrayRef<Choice> Choices,
                                PointerKinds &Kinds,
                                FunctionAnalysisManager &FAM);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_TALLIES_H
