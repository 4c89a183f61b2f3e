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

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include <cstdint>
#include <optional>

namespace llvm {
class Argument;
class Function;
class Module;

namespace bpf {

/// Removes const, volatile and the like from the outside of \p Ty.
DIType *stripQualifiers(DIType *Ty);
DIType *stripQualifiersAndTypedefs(DIType *Ty);

/// The strings of the attributes called \p Attribute, such as "btf_decl_tag".
SmallVector<StringRef, 2> getTags(DINodeArray Annotations, StringRef Attribute);

/// What \p Arg is declared to point to, which is null for `void`.
std::optional<DIType *> getDeclaredPointee(const Argument &Arg);

/// The variables of the first \p Count parameters, or null where there is none.
SmallVector<const DILocalVariable *> findParameters(const Function &F,
                                                    unsigned Count);

/// A type seen as an array of zero or more dimensions, however it was spelled.
struct TypeShape {
  /// Neither an array, a typedef nor qualified.
  DIType *Element = nullptr;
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

/// The loader finds a type by its name, and `typedef struct {...} t` has one
/// only through the typedef. Clang does not always say which that is.
class RecordNames {
public:
  explicit RecordNames(const Module &M) : M(M) {}

  /// Returns \p Ty or, if it has no name, a typedef of it if there is one.
  DIType *getNamed(DIType *Ty);

private:
  const Module &M;
  std::optional<DenseMap<DIType *, DIType *>> Typedefs;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_DEBUGTYPES_H
