//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What code would lose in a function of its own, if it were shared for size.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_CALLLOSSES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_CALLLOSSES_H

#include "Analysis/PointerKind.h"
#include "llvm/IR/InstrTypes.h"

namespace llvm::bpf {

/// Whether \p I may compile only with a constant that it does not have yet.
bool needsConstant(const Instruction &I);

/// Whether \p I means something else in a function of its own, or may compile
/// only with what the caller knows.
bool needsCaller(const Instruction &I);

/// Whether \p F must be inlined everywhere, or \p Call for its arguments.
bool needsCallers(const Function &F);
bool needsInlining(const CallBase &Call);

/// Whether the program itself loads or stores through \p Pointer.
bool isDereferenced(const Value &Pointer);

/// The verifier lets no function put such a pointer in its caller's frame.
bool storesStackPointer(const Instruction &I, PointerKinds &Kinds);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_CALLLOSSES_H
