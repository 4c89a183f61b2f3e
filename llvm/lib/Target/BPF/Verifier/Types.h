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
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/DebugInfo/BTF/BTF.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::bpf::model {

/// \p Name without its flavour, which is the suffix in `task_struct___old`.
StringRef dropFlavour(StringRef Name);

/// Every id in a table that was read is valid, no type contains itself, and no
/// chain of modifiers or pointers is endless. A function refers to a prototype,
/// and a section lists variables and functions. Id 0 is void.
class Types {
public:
  /// A member, a parameter, an enumerator or a variable of a section.
  struct Member {
    StringRef Name;
    /// In a section, this is the VAR or FUNC.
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
    /// An array's length, the linkage of a function or variable, or the
    /// component that a declaration's tag is about.
    uint32_t Count = 0;
    bool IsSigned = false;
    bool IsBool = false;
    /// Whether a forward declaration is that of a union.
    bool IsUnion = false;
    ArrayRef<Member> Members;

    bool isPointer() const { return Kind == BTF::BTF_KIND_PTR; }
    bool isVoid() const { return Kind == BTF::BTF_KIND_UNKN; }
    bool isArray() const { return Kind == BTF::BTF_KIND_ARRAY; }
    bool isRecord() const {
      return Kind == BTF::BTF_KIND_STRUCT || Kind == BTF::BTF_KIND_UNION;
    }
    bool isEnum() const {
      return Kind == BTF::BTF_KIND_ENUM || Kind == BTF::BTF_KIND_ENUM64;
    }
    bool isInteger() const { return Kind == BTF::BTF_KIND_INT || isEnum(); }
    /// Whether strip() passes over it.
    bool isModifier() const {
      return Kind == BTF::BTF_KIND_TYPEDEF || Kind == BTF::BTF_KIND_CONST ||
             Kind == BTF::BTF_KIND_VOLATILE || Kind == BTF::BTF_KIND_RESTRICT ||
             Kind == BTF::BTF_KIND_TYPE_TAG;
    }
  };

  /// A table with nothing but void.
  Types() = default;
  Types(Types &&) = default;
  Types &operator=(Types &&) = default;

  /// \p Bytes must outlive the table. They may be in either byte order.
  static Expected<Types> read(StringRef Bytes);
  /// Appends the types of a module of this kernel, with new ids. They refer to
  /// those of \p Excerpt, if the module has that in `.BTF.base`, and else to
  /// the kernel's. After an error, the table must not be used.
  Error addModule(StringRef Bytes, const Types *Excerpt = nullptr);
  bool isFromModule(uint32_t Id) const { return Id >= NumOwn; }

  unsigned size() const { return Table.size(); }
  const Type &operator[](uint32_t Id) const {
    assert(Id < size() && "no such type");
    return Table[Id];
  }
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

  /// The types of any kind and flavour that are called \p Name, in order.
  SmallVector<uint32_t, 4> findFlavours(StringRef Name) const;
  /// Returns nothing if \p Offset is outside the table of strings.
  std::optional<StringRef> getString(uint32_t Offset) const;
  /// Gives the section \p Id what a compiler leaves to the loader: its size,
  /// and the offsets in bytes of its variables, which are then in order.
  void layOutSection(uint32_t Id, uint32_t Size,
                     function_ref<std::optional<uint32_t>(StringRef)> OffsetOf);

private:
  friend class TypeReader;
  void addToIndex(uint32_t FirstId);
  unsigned getBucket(StringRef Name) const;

  std::vector<Type> Table = {Type()};
  /// Those before the first module's.
  uint32_t NumOwn = 1;
  /// Its own, and then those of each module.
  std::vector<std::vector<Member>> AllMembers;
  StringRef Strings;
  /// A hash table of names without flavours, whose chains are of ids.
  std::vector<uint32_t> Buckets = {0}, NextInBucket;
  /// Declarations and their tags, sorted.
  std::vector<std::pair<uint32_t, uint32_t>> DeclTags;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_TYPES_H
