//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All returns of a function share their instructions, so only the source tells
// which one a path has taken.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_RETURNS_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_RETURNS_H

#include "Explain/Message.h"
#include <optional>

namespace llvm::bpf::explain {

/// The `return` or `goto` right after the test at \p Branch. The optimizer may
/// have merged so many \p LaterTests with it, which then have no line.
std::optional<Place> findReturnAfter(const Place &Branch, unsigned LaterTests);

/// The one `return` from \p First to \p Last that could give \p Constant, or
/// without that, a variable.
std::optional<Place> findReturnOf(std::optional<int32_t> Constant,
                                  const Place &First, const Place &Last);

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_RETURNS_H
