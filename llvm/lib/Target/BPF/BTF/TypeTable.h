//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses the types that are written, and numbers them. A struct that is only
// pointed to by members stays a forward declaration; otherwise one use of
// `struct task_struct` would bring in most of the kernel's types.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_TYPETABLE_H
#define LLVM_LIB_TARGET_BPF_BTF_TYPETABLE_H

#include "BTF/TypeTranslator.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::bpf {

class TypeTable {
public:
  explicit TypeTable(TypeTranslator &Translator) : Translator(Translator) {}

  /// Includes \p Root and what it needs. Returns its id, which is final.
  uint32_t add(BTFType *Root);
  /// Likewise for the definition of a map, whose members point at types that
  /// the loader needs in full.
  void addMapDefinition(BTFType *Root);

  /// Declares the records that nothing needed in full, and returns all types
  /// in the order of their ids.
  ArrayRef<BTFType *> finish();

private:
  /// How a type was reached, which decides how much of it is needed.
  enum class Reach {
    Directly,
    InMember,
    BehindMemberPointer,
    InMapDefinition,
    InMapValues,
  };

  static Reach getReachOfTarget(const BTFType &Node, Reach How);
  static Reach getReachOfEntry(const BTFType &Node, const BTFEntry &Entry,
                               Reach How);
  void walk(BTFType *Root, Reach How);
  void number(BTFType &Node);

  TypeTranslator &Translator;
  std::vector<BTFType *> Numbered;
  std::vector<BTFType *> Pruned;
};

/// A CO-RE access string counts the elements of debug info, of which \p Root
/// may have dropped or moved some. Returns the string that counts its entries,
/// or nothing if the entry is gone. \p Root must be in a table.
std::optional<std::string> renumberAccess(const BTFType *Root, StringRef Access,
                                          bool IsEnumerator);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_BTF_TYPETABLE_H
