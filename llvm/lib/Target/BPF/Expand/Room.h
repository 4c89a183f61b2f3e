//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How much of the kernel's limit on the stack a function's callers and callees
// leave to it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_ROOM_H
#define LLVM_LIB_TARGET_BPF_EXPAND_ROOM_H

#include <cstdint>

namespace llvm {
class Function;

namespace bpf {

/// The bytes that \p F may take, if each other frame spills \p Spills bytes.
int64_t estimateRoom(Function &F, int64_t Spills);

/// Whether an optimization may add a few slots to the frame of \p F. Spills are
/// not known yet, and a frame that is too large is an error.
bool hasStackToSpare(Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_ROOM_H
