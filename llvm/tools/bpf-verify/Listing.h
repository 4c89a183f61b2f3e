//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shows a walk of the verifier's model beside the code and its source.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_VERIFY_LISTING_H
#define LLVM_TOOLS_BPF_VERIFY_LISTING_H

#include "Verifier/Verifier.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm::bpf {

/// As in "a.c:10:5, instruction 12".
std::string describePlace(const model::Program &Code, unsigned At);

/// Prints the steps on the path of \p Result, or all if it has none.
void printSteps(raw_ostream &OS, const model::Program &Code,
                const model::VerifierOptions &Options,
                const model::Verdict &Result);

/// Prints the source lines on which the most instructions were processed.
void printProfile(raw_ostream &OS, const model::Program &Code,
                  const model::Verdict &Result);

} // namespace llvm::bpf

#endif // LLVM_TOOLS_BPF_VERIFY_LISTING_H
