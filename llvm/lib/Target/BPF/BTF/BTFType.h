//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A node of the type graph. Nodes point at each other, so a type can be
// referred to before it is known whether, and under which id, it is written.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_BTFTYPE_H
#define LLVM_LIB_TARGET_BPF_BTF_BTFTYPE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/DebugInfo/BTF/BTF.h"

namespace llvm {
class DIType;
class MCSymbol;

namespace bpf {

struct BTFType;

/// A member, an enumerator, a parameter or a variable's place in its section.
struct BTFEntry {
  StringRef Name;
  BTFType *Type = nullptr;
  /// A member's offset in bits, or an enumerator's value.
  uint64_t Value = 0;
  /// A bit-field's width in bits, or a variable's size in bytes.
  uint32_t Size = 0;
  /// The position among the elements of the type's debug info.
  unsigned SourceIndex = 0;
  /// The variable, in a section.
  const MCSymbol *Symbol = nullptr;
};

/// A null pointer to one of these stands for `void`.
struct BTFType {
  BTF::TypeKinds Kind = BTF::BTF_KIND_UNKN;
  StringRef Name;
  /// What is pointed to, qualified, named, returned, declared or tagged; for an
  /// array, the element.
  BTFType *Target = nullptr;
  /// The type of an array's index.
  BTFType *Index = nullptr;
  /// In bytes; for an array, in elements.
  uint32_t Size = 0;
  /// An integer's encoding, a declaration's linkage or a tag's component.
  uint32_t Detail = 0;
  /// A record has bit-fields, an enum is signed, a declaration is of a union.
  bool KindFlag = false;
  /// The loader matches the name with a symbol's, so it must not be respelled.
  bool NamesSymbol = false;
  SmallVector<BTFEntry, 0> Entries;
  /// The DECL_TAG nodes that point at this one.
  SmallVector<BTFType *, 0> DeclTags;

  /// Set until the node has been filled in from this debug info.
  const DIType *Pending = nullptr;
  /// Zero until the node is known to be written.
  uint32_t Id = 0;
  /// How deeply types nest in this one; zero until TypeTable needs to know.
  unsigned Depth = 0;
  /// A bit for each way in which TypeTable has reached the node.
  uint8_t Visits = 0;

  bool isRecord() const {
    return Kind == BTF::BTF_KIND_STRUCT || Kind == BTF::BTF_KIND_UNION;
  }
  /// Whether it is another name for its target.
  bool isAlias() const {
    return Kind == BTF::BTF_KIND_TYPEDEF || Kind == BTF::BTF_KIND_CONST ||
           Kind == BTF::BTF_KIND_VOLATILE || Kind == BTF::BTF_KIND_RESTRICT ||
           Kind == BTF::BTF_KIND_TYPE_TAG;
  }
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BTF_BTFTYPE_H
