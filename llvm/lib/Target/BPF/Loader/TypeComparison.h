//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The three ways in which CO-RE compares an object's type with a kernel's.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_TYPECOMPARISON_H
#define LLVM_LIB_TARGET_BPF_LOADER_TYPECOMPARISON_H

#include "Verifier/Types.h"

namespace llvm::bpf::loader {

/// An enum is of one kind whatever its width.
bool haveSameKind(const model::Types::Type &A, const model::Types::Type &B);

/// Serves for one question. In each, the object's type comes first.
class TypeComparison {
public:
  TypeComparison(const model::Types &Own, const model::Types &Kernel)
      : Own(Own), Kernel(Kernel) {}

  /// Whether a field of one type may stand for a field of the other.
  bool areCompatibleFields(uint32_t OwnId, uint32_t KernelId) const;
  /// Whether they have the same shape, down to structures and numbers.
  bool areCompatible(uint32_t OwnId, uint32_t KernelId);
  /// Whether the kernel's has all that ours has, as `bpf_core_type_matches`
  /// asks.
  bool match(uint32_t OwnId, uint32_t KernelId, bool BehindPointer = false);

private:
  using Type = model::Types::Type;
  bool matchRecords(const Type &A, const Type &B, bool BehindPointer);

  const model::Types &Own, &Kernel;
  /// Types that share their parts can have exponentially many paths.
  int StepsLeft = 1 << 20;
};

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_TYPECOMPARISON_H
