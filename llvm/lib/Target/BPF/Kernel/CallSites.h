//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel rewrites some calls for what the verifier saw at that instruction.
// These facts say when one call instruction may therefore not stand for two.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CALLSITES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CALLSITES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace llvm::bpf {

enum class Specialization {
  None,
  /// It is inlined or bound directly if it always sees the same map.
  FasterForOneMap,
  /// The same, if it always sees the same arguments.
  FasterForSameArguments,
  /// It is refused, or does the wrong thing, unless its arguments always have
  /// the same types and offsets.
  NeedsSameArguments,
};

Specialization getHelperSpecialization(unsigned Helper);

/// Each kernel brings new functions, so one that is not known needs the most.
Specialization getKfuncSpecialization(StringRef Name);

/// Whether \p Call is of a helper or kernel function that NeedsSameArguments.
bool needsSameArguments(const CallBase &Call);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CALLSITES_H
