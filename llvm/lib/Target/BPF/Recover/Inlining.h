//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Brings a program's code into one function, where it can be reasoned about.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_INLINING_H
#define LLVM_LIB_TARGET_BPF_RECOVER_INLINING_H

#include "Support/Remedies.h"

namespace llvm {
class Function;

namespace bpf {
class ExpansionContext;

/// Inlines the calls of static functions, and makes a plain loop of each call
/// of bpf_loop(). Stops before the function gets too large for the verifier.
/// \p Means tells which global functions are inlined too.
void inlineCallees(Function &F, Remedy Means, ExpansionContext &Context);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_INLINING_H
