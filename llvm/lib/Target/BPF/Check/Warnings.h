//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tells the user what the kernel will say.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_WARNINGS_H
#define LLVM_LIB_TARGET_BPF_CHECK_WARNINGS_H

#include "Check/Examination.h"
#include "Explain/Message.h"

namespace llvm {
class Module;

namespace bpf {

/// The functions with `__attribute__((annotate("bpf-no-verify")))`.
StringSet<> findExemptFunctions(const Module &M);

/// Warns of each rejection, and says so where \p Learnt shows the source safe.
void reportFindings(const Module &M, const Examination &Findings,
                    const Insights &Learnt);
/// Prints \p Said as a warning, or under -bpf-verify=error as an error.
void warn(const Module &M, const explain::Message &Said);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_WARNINGS_H
