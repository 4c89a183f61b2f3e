//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the verifier may need the bounds of a number. It follows them through
// calls, the stack and `barrier_var()`, which the optimizer does not.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_BOUNDUSES_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_BOUNDUSES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Argument;
class Use;
class Value;

namespace bpf {

/// The parameter that \p U is passed for, if the function has a body.
const Argument *getParameter(const Use &U);

/// The values in which the number that \p U hands on appears again: a
/// parameter, the results of calls or of empty assembly, or loads from the
/// stack.
SmallVector<const Value *, 2> findReceivers(const Use &U);

/// Whether the bounds of \p Number may go into an offset, a size or a result
/// that the verifier checks.
bool needsBounds(const Value &Number);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_BOUNDUSES_H
