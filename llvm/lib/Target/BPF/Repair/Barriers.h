//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier learns a range only for the register that is compared. Barriers
// stop the optimizer from making the compared value and the used value two
// different ones. They are part of the IR that is exchanged with LLVM's own
// BPF backend.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_REPAIR_BARRIERS_H
#define LLVM_LIB_TARGET_BPF_REPAIR_BARRIERS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class IRBuilderBase;

namespace bpf {

/// Runs once SROA has made SSA values, and before the first InstCombine.
struct InsertBarriersPass : PassInfoMixin<InsertBarriersPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

/// Removes the barriers on values that inlining or unrolling has made constant.
struct FoldBarriersPass : PassInfoMixin<FoldBarriersPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
};

/// Removes every llvm.bpf.passthrough and llvm.bpf.compare.
struct RemoveBarriersPass : PassInfoMixin<RemoveBarriersPass> {
  /// With \p Merges, equal values that barriers have kept apart become one.
  explicit RemoveBarriersPass(bool Merges = false) : Merges(Merges) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  bool Merges;
};

/// Splits a comparison in a loop with a minimum or maximum that LICM made
/// outside it, so that each bound is tested on its own again.
struct SplitMinMaxPass : PassInfoMixin<SplitMinMaxPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
};

/// Inserts a comparison of integers that nothing rewrites.
Value *createExactCompare(IRBuilderBase &Builder, CmpInst::Predicate Predicate,
                          Value *LHS, Value *RHS);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_REPAIR_BARRIERS_H
