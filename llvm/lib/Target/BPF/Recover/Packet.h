//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives the packet one start and one end for as long as it does not move.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_PACKET_H
#define LLVM_LIB_TARGET_BPF_RECOVER_PACKET_H

#include "Kernel/ProgramTypes.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Value;

namespace bpf {

struct PacketBounds {
  /// Two pointers, and the number of bytes between them.
  Value *Start, *End, *Length;
};

/// Replaces the loads of `data` and `data_end` by those that it returns.
SmallVector<PacketBounds, 1> unifyPacketBounds(Function &F,
                                               const ProgramKind &Kind);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_PACKET_H
