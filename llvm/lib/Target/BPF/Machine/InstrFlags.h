//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flags of LLVM's that mean nothing on BPF, and what the backend uses them for.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_INSTRFLAGS_H
#define LLVM_LIB_TARGET_BPF_MACHINE_INSTRFLAGS_H

#include "llvm/CodeGen/MachineInstr.h"

namespace llvm::bpf {

/// The operands of this addition must not be exchanged.
inline constexpr auto KeepsOperandOrder = MachineInstr::Unpredictable;

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINE_INSTRFLAGS_H
