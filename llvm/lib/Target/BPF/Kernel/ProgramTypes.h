//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The types of programs, which loaders tell from the names of their sections.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H

#include "llvm/ADT/StringRef.h"

namespace llvm::bpf {

/// Whether a global function in \p Section is a program, not a subprogram.
bool isProgramSection(StringRef Section);

/// What a program returns to refuse the packet or operation that it was run
/// for, or to do nothing if it has no say.
struct Refusal {
  int Value = 0;
  /// What a program returns that only watches. The name of a security hook
  /// does not tell whether the kernel lets it refuse.
  std::optional<int> OfObserver = std::nullopt;
};

Refusal getRefusal(StringRef Section);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H
