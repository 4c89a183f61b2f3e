//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The other ways in which a function can be compiled. Each costs something, so
// it is used only after the model of the verifier has rejected a program.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H

#include "llvm/ADT/BitmaskEnum.h"

namespace llvm {
class Function;

namespace bpf {
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Remedy : unsigned {
  None = 0,
  /// The shorter arm of each branch comes first, so that few are open at once.
  ShortArmsFirst = 1 << 0,
  LLVM_MARK_AS_BITMASK_ENUM(ShortArmsFirst)
};

bool needs(const Function &F, Remedy Wanted);
void prescribe(Function &F, Remedy More);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H
