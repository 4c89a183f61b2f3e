//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What each instruction reads and writes, helpers included.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_ACCESSES_H
#define LLVM_LIB_TARGET_BPF_RECOVER_ACCESSES_H

#include "Prove/Prover.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class CallBase;

namespace bpf {

bool mayMovePacket(const CallBase &Call);

/// Loads `skb->len` once, if nothing can change it.
void unifyWholeLength(Function &F);

/// \p Locate fills in where an access goes, or returns false.
void findAccesses(Function &F, prove::Claims &Found,
                  function_ref<bool(prove::Access &)> Locate);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_ACCESSES_H
