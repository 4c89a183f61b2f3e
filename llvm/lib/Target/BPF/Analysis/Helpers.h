//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier takes the result of a helper to point to.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H

#include "Analysis/PointerKind.h"
#include "Kernel/Contexts.h"
#include "Kernel/Helpers.h"

namespace llvm {
class CallBase;

namespace bpf {

/// The helper that \p V calls; otherwise 0, which no helper has.
unsigned getHelper(const Value *V);

/// Also knows a helper that older headers declare as a variable, before the
/// optimizer has folded that.
bool callsHelper(const CallBase &Call, unsigned Wanted);

struct ResultKinds {
  PointerKindSet Kinds;
  /// Whether it is the start of plain memory that is aligned to 8.
  bool IsAligned = false;
  /// What the verifier takes a socket for.
  std::optional<SocketKind> View = std::nullopt;
};

/// The attribute of a function that returns the result of the helper with this
/// number.
inline constexpr StringLiteral WrappedHelper = "bpf-wraps";

/// Returns nothing unless \p Call calls a helper, or such a function.
std::optional<ResultKinds> getHelperResult(const CallBase &Call);

/// Whether a call is given a dynptr at \p Address, or in a field there.
bool holdsDynptr(const Value &Address, unsigned Depth = 0);
/// Whether a variable of \p F does. Where one was, no helper may write until a
/// store has.
bool hasDynptrVariable(const Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H
