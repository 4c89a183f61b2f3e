//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a loader knows beyond the object.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_OPTIONS_H
#define LLVM_LIB_TARGET_BPF_LOADER_OPTIONS_H

#include "Kernel/Capabilities.h"
#include "Verifier/Types.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

namespace llvm::bpf::loader {

struct Options {
  KernelVersion Kernel = NewestKernel;
  /// With these, the object is loaded as it stands. Without them, all that a
  /// loader may change is left open.
  const model::Types *KernelTypes = nullptr;
  /// Values for read-only variables and those of `.kconfig`, by name. A name
  /// may go on to a member, as in `config.limit`.
  StringMap<std::string> Settings;
  /// A program is loaded as if it were in the section of the first pattern that
  /// matches its name or its own section.
  std::vector<std::pair<GlobPattern, std::string>> SectionRules;
};

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_OPTIONS_H
