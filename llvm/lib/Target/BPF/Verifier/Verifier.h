//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the kernel's verifier. It walks a program path by path, as a given
// Linux does for a privileged loader, and says what that would answer.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H

#include "Verifier/Program.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm::bpf::model {

struct VerifierOptions {
  KernelVersion Kernel = NewestKernel;
  /// Whether to fill in Verdict::Visits.
  bool CountsVisits = false;
};

struct Verdict {
  enum Answer : uint8_t { Accepted, Rejected, Unknown };
  Answer Is = Unknown;
  /// The kernel's "processed" count.
  unsigned Processed = 0;
  /// Why it is rejected, or what the model lacks, in one line.
  std::string Reason;
  /// The slot that the reason is about.
  std::optional<unsigned> At;
  /// The steps that lead there, each from first to before second. The first
  /// instruction that is processed is step 0.
  std::vector<std::pair<unsigned, unsigned>> Path;
  /// How often each slot was processed.
  std::vector<unsigned> Visits;
  /// Bytes of stack, for each function.
  std::vector<unsigned> StackDepths;
};

Verdict verify(const Program &Code, const VerifierOptions &Options);

/// Walks again, and calls \p Show for each instruction on the path of
/// \p Result, or if that has none, for every instruction. Its arguments are the
/// slot, and in words, what the instruction has changed.
void trace(const Program &Code, const VerifierOptions &Options,
           const Verdict &Result, function_ref<void(unsigned, StringRef)> Show);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H
