//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes the pointers out of a local struct that also has an array. LLVM leaves
// such a struct in memory, where nothing follows the pointers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_RECORDS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_RECORDS_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Use;

namespace bpf {

/// Makes a variable of each pointer field, and of each stretch between two.
/// That keeps the meaning only if the accesses through the operands that it
/// returns stay within their new variables.
SmallVector<Use *> splitRecords(Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_RECORDS_H
