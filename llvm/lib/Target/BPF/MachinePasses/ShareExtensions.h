//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A 32-bit copy of a number with an unknown upper half is not linked to it. So
// the verifier learns from a comparison only if one register serves both
// widths.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_SHAREEXTENSIONS_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_SHAREEXTENSIONS_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class MachineFunction;
class MachineInstr;

namespace bpf {

/// In SSA form, makes the later 32-bit users of each source read its zero
/// extension instead.
void shareExtensions(MachineFunction &MF, ArrayRef<MachineInstr *> Extensions);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_SHAREEXTENSIONS_H
