//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes an object of the compiler's text, for the model to read.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_ASSEMBLER_H
#define LLVM_LIB_TARGET_BPF_CHECK_ASSEMBLER_H

#include "llvm/ADT/SmallString.h"

namespace llvm {
class TargetMachine;

namespace bpf {
/// Returns an empty string if \p Text does not assemble.
SmallString<0> assemble(const TargetMachine &TM, StringRef Text);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_ASSEMBLER_H
