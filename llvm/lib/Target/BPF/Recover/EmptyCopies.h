//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The helpers that copy to and from a packet can copy no bytes, but the
// verifier does not let them be asked to.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_EMPTYCOPIES_H
#define LLVM_LIB_TARGET_BPF_RECOVER_EMPTYCOPIES_H

namespace llvm {
class CallBase;

namespace bpf {

/// Only with checks at run time: by default such a size is the program's bug.
bool canBypassIfEmpty(const CallBase &Call);

/// Skips \p Call if its size is zero, and gives the result that it would have.
void bypassIfEmpty(CallBase &Call);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_EMPTYCOPIES_H
