//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The questions that the compiler puts to the model of the verifier, with the
// settings in the object and with others that a loader may choose.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_WALKS_H
#define LLVM_LIB_TARGET_BPF_CHECK_WALKS_H

#include "Verifier/Verifier.h"

namespace llvm::bpf {

constexpr unsigned LongestSurvey = MaxInstructions / 4;

/// Whether the program is at fault. Another loader than libbpf may resolve
/// more, or give the program another type than its section suggests.
bool isFault(const model::Program &Code, const model::Verdict &Result);

/// Walks with the settings in the object. Only this one makes no guesses.
model::Verdict ask(const model::Program &Code, KernelVersion Kernel,
                   bool TriesSettings = false);

/// Takes both arms of each test of a setting. The settings are raised to \p
/// Least.
model::Verdict survey(const model::Program &Code, KernelVersion Kernel,
                      uint64_t Least = 0);

/// Whether the newest kernel soon accepts it, with each setting raised to \p
/// Least.
bool loadsWithSettingsOf(const model::Program &Code, uint64_t Least);

/// Whether any path has a fault, whether or not some settings lead there.
bool mayHaveLatentFault(const model::Program &Code, KernelVersion Kernel);

/// A fault to which other settings than the object's lead.
std::optional<model::Verdict> findLatentFault(const model::Program &Code,
                                              KernelVersion Kernel);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CHECK_WALKS_H
