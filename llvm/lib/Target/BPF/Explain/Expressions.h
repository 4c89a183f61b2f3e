//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Picks the words for a value out of a line of C. The column of an instruction
// points at the operator or the name that it was made for, so no parser is
// needed. Each function returns an empty string where the line is not plain, as
// in a macro.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_EXPRESSIONS_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_EXPRESSIONS_H

#include "llvm/ADT/StringRef.h"

namespace llvm::bpf::explain {

/// \p At is the index of the column. For `ip->ttl--` this gives `ip`.
StringRef findPointer(StringRef Line, size_t At);
/// For `table[i + 1]` this gives `i + 1`.
StringRef findIndex(StringRef Line, size_t At);
/// For `ctx->data_meta` this gives all of it.
StringRef findAccess(StringRef Line, size_t At);
/// The first argument has the index 0.
StringRef findArgument(StringRef Line, size_t At, StringRef Callee,
                       unsigned Index);
/// For `entry = lookup(key)`, with \p At on the call, this gives `entry`.
StringRef findAssigned(StringRef Line, size_t At);

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_EXPRESSIONS_H
