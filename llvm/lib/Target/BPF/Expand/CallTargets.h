//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the functions and helpers that a call through a pointer may reach.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_CALLTARGETS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_CALLTARGETS_H

#include "Support/NumberSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

using NumberSet = NumberSetVector<uint64_t>;

struct CallTargets {
  /// Functions, and the addresses that stand for helpers.
  SmallSetVector<Constant *, 4> Targets;
  /// The pointer is surely one of the targets.
  bool IsExact = true;
  /// It may be something that the module knows nothing of.
  bool IsForeign = false;
};

/// Notes the helpers that are used as values, before the optimiser makes plain
/// integers of their addresses.
struct NoteHelperValuesPass : PassInfoMixin<NoteHelperValuesPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
};

class CallTargetFinder {
public:
  explicit CallTargetFinder(Module &M);
  CallTargets find(CallInst &Call) const;

private:
  /// The functions whose addresses are taken.
  DenseMap<FunctionType *, SmallVector<Function *>> Escaping;
  /// The numbers that the module stores or passes on as pointers.
  NumberSet KeptNumbers;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_CALLTARGETS_H
