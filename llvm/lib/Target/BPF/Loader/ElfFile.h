//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The sections, symbols and relocations of an object, in either byte order.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_ELFFILE_H
#define LLVM_LIB_TARGET_BPF_LOADER_ELFFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::bpf::loader {

/// Every index in a file that was read is valid, and every symbol starts inside
/// its section.
struct ElfFile {
  struct Relocation {
    uint64_t Offset;
    unsigned Symbol;
  };

  struct Section {
    StringRef Name;
    /// Empty for a section of zeros.
    StringRef Bytes;
    uint32_t Size = 0;
    bool IsCode = false;
    /// Only those of code and of structures of operations.
    std::vector<Relocation> Relocations;
    /// Its named symbols, by address.
    std::vector<unsigned> Symbols;

    bool holdsOperations() const;
  };

  struct Symbol {
    StringRef Name;
    /// Zero if it is in none.
    unsigned Section = 0;
    uint64_t Value = 0, Size = 0;
    uint8_t Type = 0;
    bool IsUndefined = false, IsLocal = false, IsWeak = false, IsHidden = false;
  };

  static Expected<ElfFile> read(StringRef Bytes);
  /// Returns null if there is none.
  const Section *find(StringRef Name) const;

  endianness Order = endianness::little;
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
};

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_ELFFILE_H
