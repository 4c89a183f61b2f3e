//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts a check that the verifier follows before each access. A failure stops
// the program, so the verifier's path ends there too.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_GUARDS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_GUARDS_H

#include "Recover/Offsets.h"

namespace llvm::bpf {

/// Without \p UnprovedToo, only checks that cannot fail are made.
void guardAccesses(Function &F, const SplitPointers &Pointers,
                   const prove::Proofs &Known, bool UnprovedToo);

/// Checks that a program returns what its type allows.
void guardResult(Function &F, const ProgramKind &Kind,
                 const prove::Proofs &Known, bool UnprovedToo);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_GUARDS_H
