//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Values in words.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_DESCRIBE_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_DESCRIBE_H

#include "Verifier/Program.h"
#include "Verifier/State.h"

namespace llvm::bpf::model {

/// "7", "0 to 255" or "any number".
std::string describeRange(const Number &N);
/// For a sentence: "a pointer to the stack".
std::string describeKind(const Program &Code, const Value &V);
/// For a listing: the registers and slots of the current frame that differ.
std::string describeChanges(const Program &Code, const State &Before,
                            const State &After);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_DESCRIBE_H
