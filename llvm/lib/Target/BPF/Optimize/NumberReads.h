//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Probe reads that fetch one number, which a register could hold.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_NUMBERREADS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_NUMBERREADS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::bpf {

/// Whether \p Call copies a given size from any address.
bool isProbeRead(const CallInst &Call);

/// The type of what \p Call reads, if one store of that can do its work.
IntegerType *getNumberRead(const CallInst &Call);

/// Replaces \p Read by a store of \p Number.
void replaceRead(CallInst &Read, Value &Number);

/// Erases \p Variable if only the marks of its lifetime are left.
void eraseIfUnused(AllocaInst &Variable);

/// Keeps in registers the variables of \p F whose address is no longer needed.
void promoteToRegisters(Function &F);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_NUMBERREADS_H
