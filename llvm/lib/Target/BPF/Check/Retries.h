//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sends the functions of rejected programs back, to be compiled with remedies.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_RETRIES_H
#define LLVM_LIB_TARGET_BPF_CHECK_RETRIES_H

#include "Check/Examination.h"

namespace llvm {
class Module;
class TargetMachine;

namespace bpf {
class Source;

/// The file that the user asked for, and what the model says to it.
struct Attempt {
  SmallString<0> Output;
  std::shared_ptr<const Examination> Findings;
};

/// Compiles a module to its end. Returns nothing after an error.
using Compiler = function_ref<std::optional<Attempt>(Module &, bool IsTrial)>;

/// Marks the functions that serve one of the programs called \p Exempt, or a
/// program in another file. No rejection there leads to a retry.
void noteUnexamined(Module &M, const StringSet<> &Exempt);

/// \p Bitcode is the module as the code generator first got it. Replaces
/// \p Best by an attempt that loads in more places, and in no fewer.
void retry(MemoryBufferRef Bitcode, Attempt &Best, Compiler Compile,
           Insights &Learnt);

/// The same from unoptimized IR, for the programs that a proof has not cured.
void retryFromSource(const Source &Kept, TargetMachine &TM, Attempt &Best,
                     Compiler Compile, const Insights &Learnt);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_RETRIES_H
