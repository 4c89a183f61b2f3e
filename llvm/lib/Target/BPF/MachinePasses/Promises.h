//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What some passes promise of all the code after them. A build with assertions
// holds each later pass to it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_PROMISES_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_PROMISES_H

#include "MachinePasses/Passes.h"

namespace llvm::bpf {
/// Notes that \p Last has run on \p MF, and aborts if the promise of any pass
/// so far is broken.
void checkPromises(MachineFunction &MF, MachinePass Last);
} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_PROMISES_H
