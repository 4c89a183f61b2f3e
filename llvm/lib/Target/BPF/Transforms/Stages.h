//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where this folder's passes run.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_STAGES_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_STAGES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
class TargetMachine;

namespace bpf {
/// Hooks the passes into LLVM's optimiser and names them for opt.
void registerTransformsPasses(PassBuilder &PB, const TargetMachine &TM);

/// Adds the passes that run at the start of code generation.
void addTransformsCodeGenPasses(ModulePassManager &MPM,
                                const TargetMachine &TM);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_STAGES_H
