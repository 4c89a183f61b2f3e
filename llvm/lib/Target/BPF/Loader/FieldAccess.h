//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The field that a CO-RE relocation names, in an object's types and in a
// kernel's.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_FIELDACCESS_H
#define LLVM_LIB_TARGET_BPF_LOADER_FIELDACCESS_H

#include "Verifier/Types.h"
#include "llvm/Support/Endian.h"

namespace llvm::bpf::loader {

/// Where a field lies, from the start of the outermost object.
struct Field {
  const model::Types *Table = nullptr;
  uint32_t Type = 0;
  uint64_t BitOffset = 0;
  uint32_t BitSize = 0;

  /// Answers a relocation about anything but existence. Returns nothing if no
  /// load can read the field.
  std::optional<uint64_t> query(BTF::PatchableRelocKind Kind,
                                endianness Order) const;
  /// What one load of it reads: itself, or an array's first element. That is
  /// void for a bit-field, which the program measures by itself.
  uint32_t getLoadedType() const;
};

class FieldAccess {
public:
  /// Returns nothing if \p Indices lead nowhere from \p Root.
  static std::optional<FieldAccess>
  parse(const model::Types &Own, uint32_t Root, ArrayRef<uint32_t> Indices);

  const Field &getOwnField() const { return OwnField; }
  /// Follows the same names from \p Root, wherever they lie.
  std::optional<Field> findIn(const model::Types &Kernel, uint32_t Root) const;
  /// As in ".comm[2]".
  std::string getPath() const;

private:
  /// A member, or an element if there is no name. Members without names are no
  /// steps, since a kernel may group its fields in another way.
  struct Step {
    StringRef Name;
    uint32_t Index, Type;
  };
  uint32_t FirstIndex = 0;
  SmallVector<Step, 4> Steps;
  Field OwnField;
};

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_FIELDACCESS_H
