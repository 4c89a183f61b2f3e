//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's MemCpyOpt drops `memmove(p, p + k, n)` after a `memset` of n bytes at
// p, though the last k bytes that it moves were not set.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_KEEPMOVES_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_KEEPMOVES_H

namespace llvm {
class PassInstrumentationCallbacks;

namespace bpf {

/// Has that pass skip the functions where it could do so.
void keepMoves(PassInstrumentationCallbacks &Callbacks);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_KEEPMOVES_H
