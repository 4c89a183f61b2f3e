//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The options that more than one part of the backend obeys.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_OPTIONS_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_OPTIONS_H

#include <optional>

namespace llvm::bpf {

/// The most bytes of stack that a chain of calls may use: -bpf-stack-size.
unsigned getStackLimit();

/// The fewest cases for which a switch becomes a jump table, or nothing if
/// the user has not said that their kernel and loader know jump tables.
std::optional<unsigned> getMinJumpTableEntries();

/// Whether memcpy must become ascending, adjacent pairs of a load and a store.
bool expandsMemcpyInOrder();

/// Whether `unreachable` may be given code: not -bpf-disable-trap-unreachable.
bool marksUnreachable();

/// Whether what is not proved safe may be checked as the program runs:
/// -bpf-runtime-checks.
bool checksAtRunTime();

/// Whether -bpf-verify is anything but off, and whether it is `error`.
bool checksPrograms();
bool failsAtRejection();

/// Whether each probe read must stay a call: -bpf-keep-probe-reads.
bool keepsProbeReads();

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_OPTIONS_H
