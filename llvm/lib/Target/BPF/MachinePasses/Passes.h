//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The machine passes. Each is one function in a file of its own, whose header
// says why it exists; BPFPipeline.cpp puts them in order.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_PASSES_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_PASSES_H

#include "llvm/Pass.h"

namespace llvm {
class MachineFunction;
class PassRegistry;

namespace bpf {

#define MACHINE_PASS(FUNCTION, ...) bool FUNCTION(MachineFunction &MF);
#include "MachinePasses/Passes.def"

enum class MachinePass {
#define MACHINE_PASS(FUNCTION, ...) FUNCTION,
#include "MachinePasses/Passes.def"
};

/// The passes find liveness themselves. \p RecordsLiveness is for MIR and the
/// machine verifier.
Pass *createMachinePass(MachinePass Which, bool RecordsLiveness = true);
void registerMachinePasses(PassRegistry &Registry);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_PASSES_H
