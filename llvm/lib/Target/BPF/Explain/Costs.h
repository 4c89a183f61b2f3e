//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which loops and calls the verifier's work goes to.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_COSTS_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_COSTS_H

#include "Verifier/Verifier.h"

namespace llvm::bpf::explain {

struct Cost {
  /// The head of a loop, or the start of a function.
  unsigned At;
  bool IsLoop;
  /// How often the walk got there, and what it processed inside.
  unsigned Entries, Instructions;
};

/// The dearest first. A loop's cost has that of the loops inside it, but not of
/// the functions that it calls.
std::vector<Cost> findCosts(const model::Program &Code,
                            const model::Verdict &Result);

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_COSTS_H
