//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What to do about each kind of fault.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_CURES_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_CURES_H

#include "Verifier/Verifier.h"

namespace llvm::bpf::explain {

/// \p Name is that of the value at fault, if it has one. Returns an empty
/// string where the reason says it all.
std::string getCure(const model::Verdict &Result, StringRef Name);

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_CURES_H
