//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code generation still has the legacy pass manager. This runs IR passes
// written for the new one inside it, as a single named step.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_IRPASSRUNNER_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_IRPASSRUNNER_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Pass;
class PassInfo;
class TargetMachine;

namespace bpf {
Pass *createIRPassRunner(const PassInfo &Step, TargetMachine *TM,
                         ModulePassManager Passes);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_IRPASSRUNNER_H
