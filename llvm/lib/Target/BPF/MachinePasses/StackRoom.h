//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How large a function's frame may be, given the other frames of its chains.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKROOM_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKROOM_H

#include <cstdint>

namespace llvm {
class MachineFunction;

namespace bpf {

/// The bytes by which the frame of \p MF may still grow, if each other frame
/// holds its variables and \p Spills more bytes. Negative if it is too large.
int64_t getSpareStack(MachineFunction &MF, int64_t Spills);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKROOM_H
