//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The programs of a module. A loader gives each its own copy of what it calls,
// so what a function may do depends on the programs that it is a part of.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_PROGRAMS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_PROGRAMS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace llvm {
class CallBase;

namespace bpf {

using FunctionSet = SmallSetVector<Function *, 16>;

/// The property of a loop whose pragma to unroll it is held back.
inline constexpr StringLiteral HeldLoop = "bpf.loop.held";

/// The calls in \p F of functions that have a body.
SmallVector<CallBase *> getCallsIn(Function &F);

/// \p Root, and the functions with a body that calls lead to from there.
SmallVector<Function *> findParts(Function &Root);

/// The functions that have a body.
SmallVector<Function *> sortCalleesFirst(Module &M);

/// The blocks of \p F that jump back.
SmallVector<const BasicBlock *> findLatches(const Function &F);

/// Whether the loop that \p Latch closes has the property \p Name.
bool hasLoopOption(const BasicBlock &Latch, StringRef Name);

/// A function may be in both sets.
struct LoopUsers {
  LoopUsers(Module &M, StringRef CPU);

  /// The parts of the programs that load only on kernels with loops.
  FunctionSet MayLoop;
  /// The parts of the others, and what is reached in some unknown way.
  FunctionSet MustNotLoop;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_PROGRAMS_H
