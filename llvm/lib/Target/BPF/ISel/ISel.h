//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the target machine needs of instruction selection.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ISEL_ISEL_H
#define LLVM_LIB_TARGET_BPF_ISEL_ISEL_H

#include "Machine/BPFSubtarget.h"

namespace llvm::bpf {

BPFSubtarget::Selection createSelection(const TargetMachine &TM,
                                        const BPFSubtarget &STI);

FunctionPass *createISelPass(TargetMachine &TM);
void registerISelPass(PassRegistry &Registry);

/// Has each target of an `asm goto` read the outputs from their registers, and
/// not from copies that the jump passes by.
void copyOutputsAfterJumps(MachineFunction &MF);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ISEL_ISEL_H
