//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What CO-RE needs to know about a type in the debug information. A null type
// is void.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_DEBUGTYPES_H
#define LLVM_LIB_TARGET_BPF_CORE_DEBUGTYPES_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>

namespace llvm {
class DIType;

namespace bpf {

/// Removes const, volatile and the like from the outside of \p Ty.
DIType *stripQualifiers(DIType *Ty);
DIType *stripQualifiersAndTypedefs(DIType *Ty);

/// A type seen as an array of zero or more dimensions, however it was spelled.
struct TypeShape {
  /// Neither an array, a typedef nor qualified.
  DIType *Element = nullptr;
  /// The element, or the typedef that gives it a name if it has none.
  DIType *NamedElement = nullptr;
  /// Outermost first. An unknown length is zero.
  SmallVector<uint64_t, 2> Dimensions;

  TypeShape() = default;
  explicit TypeShape(DIType *Ty);

  bool operator==(const TypeShape &Other) const {
    return Element == Other.Element && Dimensions == Other.Dimensions;
  }
  bool hasRecordElements() const;
  uint64_t countElements() const;
  uint64_t getSizeInBytes() const;
  /// Returns nothing unless the type is an integer or an enum.
  std::optional<bool> isSigned() const;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_DEBUGTYPES_H
