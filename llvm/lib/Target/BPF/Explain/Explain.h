//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts a rejection into the words of the source.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_EXPLAIN_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_EXPLAIN_H

#include "Explain/Sources.h"
#include "Verifier/Verifier.h"

namespace llvm::bpf::explain {

/// The text says what is wrong, but not which kernel or program it is about.
Message explainRejection(const model::Program &Code,
                         const model::Verdict &Result, Sources &Source);

/// Gathers the messages of an object, so that one cause is told once.
class Report {
public:
  /// \p Kernel is the version to name, if not all kernels reject the program.
  void add(Message M, StringRef Program, std::optional<KernelVersion> Kernel);
  std::vector<Message> takeMessages();

private:
  struct Entry {
    Message Said;
    std::optional<KernelVersion> Kernel;
    SmallVector<std::string, 1> Programs;
  };
  std::vector<Entry> Entries;
};

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_EXPLAIN_H
