//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contents of .BTF and .BTF.ext. The linker only moves types about, so they
// stay the words that they are in a file.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_LINK_TYPEINFO_H
#define LLVM_TOOLS_BPF_LINK_TYPEINFO_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/DebugInfo/BTF/BTF.h"
#include "llvm/Support/Endian.h"
#include <array>
#include <map>
#include <vector>

namespace llvm::bpf::link {

/// A table of strings that is read while it grows. All inputs share the one
/// for BTF, so that equal names have equal offsets.
class StringPool {
public:
  StringPool() { add(""); }
  uint32_t add(StringRef Text);
  /// Valid until the next addition.
  StringRef operator[](uint32_t Offset) const { return &Bytes[Offset]; }
  StringRef getBytes() const { return Bytes; }

private:
  std::string Bytes;
  StringMap<uint32_t> Offsets;
};

struct TypeRecord {
  uint32_t Name = 0, Info = 0, SizeOrType = 0;
  SmallVector<uint32_t, 3> Tail;

  unsigned getKind() const { return Info >> 24 & 0x1f; }
  unsigned getLength() const { return Info & BTF::MAX_VLEN; }
  void setLength(unsigned Length) { Info = (Info & ~BTF::MAX_VLEN) | Length; }
  /// Whether it is a function or a variable.
  bool isDeclaration() const {
    return getKind() == BTF::BTF_KIND_FUNC || getKind() == BTF::BTF_KIND_VAR;
  }
  /// Functions and variables number their linkages alike.
  unsigned getLinkage() const {
    return getKind() == BTF::BTF_KIND_FUNC ? getLength() : Tail.front();
  }

  void forEachName(function_ref<void(uint32_t &)> Visit);
  void forEachReference(function_ref<void(uint32_t &)> Visit);
};

/// A record of .BTF.ext, in the order of its words.
struct Annotation {
  uint32_t Offset = 0;
  /// A line has its file here.
  uint32_t Type = 0;
  /// The source of a line, or the access string of a relocation.
  uint32_t Text = 0;
  /// The position of a line, or the kind of a relocation.
  uint32_t Detail = 0;
};

enum AnnotationKind { Functions, Lines, Relocations, NumAnnotationKinds };

struct TypeInfo {
  /// Fails if the sections are damaged. Their relocations have been applied.
  static TypeInfo read(StringRef Types, StringRef Extension, endianness Order,
                       StringPool &Strings, StringRef File);
  std::string writeTypes(endianness Order, const StringPool &Strings) const;
  /// Returns nothing if there are no annotations.
  std::string writeExtension(endianness Order) const;

  /// The names that a loader looks up in the kernel.
  StringSet<> findKernelSymbols(const StringPool &Strings) const;
  /// Visits every use of a type's id.
  void forEachReference(function_ref<void(uint32_t &)> Visit);
  /// Keeps one of each set of equal types, and removes the records whose kind
  /// is unknown. Skeletons would otherwise name a second `struct s` `s___2`.
  void deduplicate();

  /// By id. The first stands for `void`.
  std::vector<TypeRecord> Types = {TypeRecord()};
  /// By the name of their section.
  std::array<std::map<uint32_t, std::vector<Annotation>>, NumAnnotationKinds>
      Annotations;
};

} // namespace llvm::bpf::link

#endif // LLVM_TOOLS_BPF_LINK_TYPEINFO_H
