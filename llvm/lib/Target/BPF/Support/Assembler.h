//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs the assembler for the compiler's own use.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_ASSEMBLER_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_ASSEMBLER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"
#include <memory>

namespace llvm {
class MCContext;
class MCStreamer;
class TargetMachine;

namespace bpf {
/// Gives \p Text to a streamer. Returns false if it does not assemble.
bool streamAssembly(
    const TargetMachine &TM, StringRef Text,
    function_ref<std::unique_ptr<MCStreamer>(MCContext &)> MakeStreamer);

/// The object, or an empty string if \p Text does not assemble.
SmallString<0> assemble(const TargetMachine &TM, StringRef Text);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_ASSEMBLER_H
