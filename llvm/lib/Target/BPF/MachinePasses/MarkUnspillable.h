//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The allocator never spills a value that only the next instruction uses. To
// establish that, it goes through all earlier calls for each such value, which
// takes quadratic time. This pass tells it beforehand.
//
// It needs LLVM's live intervals, and so is not among those of Passes.def.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_MARKUNSPILLABLE_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_MARKUNSPILLABLE_H

#include "llvm/Pass.h"

namespace llvm::bpf {

Pass *createMarkUnspillablePass();

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_MARKUNSPILLABLE_H
