//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A relocatable ELF file, as an input and as the output.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_LINK_OBJECT_H
#define LLVM_TOOLS_BPF_LINK_OBJECT_H

#include "TypeInfo.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::bpf::link {

struct Relocation {
  uint64_t Offset;
  uint32_t Type;
  unsigned Symbol;
};

struct Section {
  std::string Name;
  /// SHT_NULL for a section of an input that is not copied.
  uint32_t Type = ELF::SHT_NULL;
  uint64_t Flags = 0, Alignment = 1, EntrySize = 0, Size = 0;
  /// Empty for SHT_NOBITS.
  std::string Bytes;
  std::vector<Relocation> Relocations;

  bool holdsPrograms() const;
  bool holdsJumpTables() const { return Name == ".jumptables"; }
};

struct Symbol {
  std::string Name;
  uint8_t Binding = ELF::STB_LOCAL, Type = ELF::STT_NOTYPE,
          Visibility = ELF::STV_DEFAULT;
  unsigned Section = ELF::SHN_UNDEF;
  uint64_t Value = 0, Size = 0;

  bool isLocal() const { return Binding == ELF::STB_LOCAL; }
  bool isDefined() const { return Section != ELF::SHN_UNDEF; }
};

struct Object {
  /// Fails unless every index and every relocation is within bounds.
  static Object read(MemoryBufferRef File, StringPool &Strings);
  void write(raw_ostream &OS, const StringPool &Strings) const;

  /// The name of its source file, or else its own.
  std::string Name;
  endianness Order = endianness::little;
  /// The first of each is ELF's null entry.
  std::vector<Section> Sections = {Section()};
  std::vector<Symbol> Symbols = {Symbol()};
  TypeInfo Info;
};

/// Loaders take each function outside .text for a program.
inline bool isProgramSection(StringRef Name) {
  return !Name.empty() && Name != ".text" && !Name.starts_with(".text.");
}

/// Loaders read one value from such a section, though every file may give it.
inline bool holdsOneValue(StringRef Section) {
  return Section == "license" || Section == "version";
}

inline bool Section::holdsPrograms() const {
  return Flags & ELF::SHF_EXECINSTR && isProgramSection(Name);
}

/// Makes \p R of \p Place refer to what is \p Distance bytes further on.
void addToAddend(Section &Place, const Relocation &R, uint64_t Distance,
                 endianness Order);

} // namespace llvm::bpf::link

#endif // LLVM_TOOLS_BPF_LINK_OBJECT_H
