//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The variables that a loop may change without naming them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_HIDDENWRITES_H
#define LLVM_LIB_TARGET_BPF_RECOVER_HIDDENWRITES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AllocaInst;
class Loop;

namespace bpf {

/// Those that \p L writes through a pointer from memory or from assembly.
SmallVector<AllocaInst *> findHiddenWrites(const Loop &L);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_HIDDENWRITES_H
