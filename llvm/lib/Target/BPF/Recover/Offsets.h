//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Splits each pointer into the object that it points into and an offset.
//
// The verifier refuses much that C does with a pointer into the packet, such as
// adding a 16-bit length or counting back from the end. It refuses nothing that
// is done with numbers. So comparisons and differences of pointers into one
// object become those of their offsets, and a pointer is made only where memory
// is accessed.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_OFFSETS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_OFFSETS_H

#include "Kernel/ProgramTypes.h"
#include "Prove/Prover.h"

namespace llvm::bpf {

struct SplitPointers {
  prove::Claims Claims;
  /// For each start of a packet, its end.
  DenseMap<const Value *, Value *> PacketEnds;
};

/// The accesses themselves keep their pointers. \p Kind is that of the program
/// that \p F belongs to, if it is known.
SplitPointers splitPointers(Function &F,
                            const std::optional<ProgramKind> &Kind);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_OFFSETS_H
