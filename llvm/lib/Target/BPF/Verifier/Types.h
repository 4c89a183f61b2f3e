//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A BTF section as it is read: an object's types, or a kernel's.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_TYPES_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_TYPES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/BTF/BTF.h"
#include "llvm/Support/Error.h"

namespace llvm::bpf::model {

/// Every id in a table that was read is valid, no type contains itself, and no
/// chain of modifiers is endless. Id 0 is void.
class Types {
public:
  /// A member, a parameter, an enumerator or a variable of a section.
  struct Member {
    StringRef Name;
    uint32_t Type = 0;
    /// Non-zero for a bit-field.
    uint32_t BitSize = 0;
    /// For an enumerator, its value.
    uint64_t BitOffset = 0;
  };

  struct Type {
    BTF::TypeKinds Kind = BTF::BTF_KIND_UNKN;
    StringRef Name;
    /// Of an integer, float, enum, struct, union or section.
    uint32_t Size = 0;
    /// What a pointer, modifier, tag, variable or function refers to; an
    /// array's element; a prototype's result.
    uint32_t Referent = 0;
    /// An array's length, or the linkage of a function or variable.
    uint32_t Count = 0;
    bool IsSigned = false;
    ArrayRef<Member> Members;

    bool isPointer() const { return Kind == BTF::BTF_KIND_PTR; }
    bool isVoid() const { return Kind == BTF::BTF_KIND_UNKN; }
    bool isArray() const { return Kind == BTF::BTF_KIND_ARRAY; }
    bool isRecord() const {
      return Kind == BTF::BTF_KIND_STRUCT || Kind == BTF::BTF_KIND_UNION;
    }
    bool isInteger() const {
      return Kind == BTF::BTF_KIND_INT || Kind == BTF::BTF_KIND_ENUM ||
             Kind == BTF::BTF_KIND_ENUM64;
    }
  };

  /// \p Bytes must outlive the table. They may be in either byte order.
  static Expected<Types> read(StringRef Bytes);

  unsigned size() const;
  const Type &operator[](uint32_t Id) const;
  /// Passes over typedefs, qualifiers and type tags.
  uint32_t strip(uint32_t Id) const;
  const Type &stripped(uint32_t Id) const { return (*this)[strip(Id)]; }
  /// Nothing for void, a function or a forward declaration.
  std::optional<uint64_t> getSize(uint32_t Id) const;
  /// Returns 0 if there is none.
  uint32_t find(StringRef Name, BTF::TypeKinds Kind) const;
  /// Whether \p Tag is among what strip() passes over.
  bool hasTypeTag(uint32_t Id, StringRef Tag) const;
  /// Those of a declaration, or of its member or parameter \p Component.
  SmallVector<StringRef, 2> getDeclTags(uint32_t Id, int Component = -1) const;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_TYPES_H
