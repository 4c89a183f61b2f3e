//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the pointers that no single access can serve. Only the kernel's types
// would show the model of the verifier such a fault, so no remedy would follow.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_MIXEDKINDS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_MIXEDKINDS_H

#include "Analysis/PointerKind.h"

namespace llvm::bpf {

/// Whether one access cannot serve both \p Address, because the verifier
/// rewrites it for that, and \p Other.
bool mixesKinds(const Value *Address, const Value *Other, PointerKinds &Kinds);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_MIXEDKINDS_H
