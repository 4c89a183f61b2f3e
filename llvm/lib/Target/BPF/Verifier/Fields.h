//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The fields of a map's value or an allocated object that belong to the kernel:
// locks, timers, pointers to its objects, lists and trees.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_FIELDS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_FIELDS_H

#include "Verifier/Types.h"

namespace llvm::bpf::model {

struct SpecialField {
  enum Kind : uint8_t {
    SpinLock,
    Timer,
    /// Like a timer, but for kernel functions.
    Work,
    UntrustedPointer,
    OwnedPointer,
    PerCpuPointer,
    UserPointer,
    /// Of a list or a tree.
    Root,
    Node,
    Refcount,
  };
  Kind Is;
  uint32_t Offset, Size;
  /// What a pointer refers to, or the type of a root's elements.
  uint32_t Type = 0;
  /// For a root: where its elements have their node.
  uint32_t NodeOffset = 0;

  bool isPointer() const { return Is >= UntrustedPointer && Is <= UserPointer; }
  /// For messages: "a spin lock".
  StringRef getName() const;
};

using SpecialFields = SmallVector<SpecialField, 0>;

/// \p Type may be a section of variables.
SpecialFields findSpecialFields(const Types &Own, uint32_t Type);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_FIELDS_H
