//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contexts of networking programs: structures of the kernel's API, whose
// fields the verifier translates.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::bpf {

struct NetworkContext {
  /// The name of the structure.
  StringLiteral Name;
  /// The offset of a pointer to the packet's start, if it is declared as a
  /// pointer. The one to the end follows it.
  std::optional<int64_t> DataOffset = std::nullopt;

  bool hasPacketPointerAt(int64_t Offset) const {
    return DataOffset && (Offset == *DataOffset || Offset == *DataOffset + 8);
  }
};

/// Each returns null if there is no such context.
const NetworkContext *findContextByName(StringRef Name);
const NetworkContext *findContextBySection(StringRef Section);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
