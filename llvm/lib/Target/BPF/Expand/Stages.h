//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the expansions enter LLVM's pipelines.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_STAGES_H
#define LLVM_LIB_TARGET_BPF_EXPAND_STAGES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
class TargetMachine;

namespace bpf {
/// Makes `bpf-expand`, and each of its steps, known to `opt -passes`.
void registerExpandPasses(PassBuilder &Builder, const TargetMachine &TM);

/// Adds the passes after which the IR holds nothing that BPF lacks.
void addExpandCodeGenPasses(ModulePassManager &Passes, const TargetMachine &TM);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_STAGES_H
