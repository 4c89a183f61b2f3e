//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier loses the pointers in an array that is indexed by a variable. If
// they all point into one object, the array can hold their offsets instead.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_POINTERARRAYS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_POINTERARRAYS_H

#include "Recover/Packet.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm::bpf {

/// Does so for the arrays on the stack whose every use is in sight.
void storeOffsetsForPointers(Function &F, ArrayRef<PacketBounds> Packets);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_POINTERARRAYS_H
