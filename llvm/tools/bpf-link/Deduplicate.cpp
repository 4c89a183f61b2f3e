//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the types that several files have in common.
//
// Types refer to each other in cycles. So all start as equal, and a set is
// split while its members differ in their words or in the sets that they refer
// to.
//
//===----------------------------------------------------------------------===//

#include "TypeInfo.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf::link;

/// A file may only declare a struct that another defines.
static void resolveForwardDeclarations(TypeInfo &Info) {
  // By kind and name; zero if the definitions disagree.
  DenseMap<std::pair<unsigned, uint32_t>, uint32_t> Definitions;
  for (auto [Id, Record] : enumerate(Info.Types)) {
    unsigned Kind = Record.getKind();
    if (Kind != BTF::BTF_KIND_STRUCT && Kind != BTF::BTF_KIND_UNION)
      continue;
    uint32_t &First =
        Definitions.try_emplace({Kind, Record.Name}, Id).first->second;
    if (Info.Types[First].SizeOrType != Record.SizeOrType)
      First = 0;
  }
  auto FindDefinition = [&](const TypeRecord &Record) -> uint32_t {
    if (Record.getKind() != BTF::BTF_KIND_FWD)
      return 0;
    return Definitions.lookup({Record.Info & BTF::FWD_UNION_FLAG
                                   ? BTF::BTF_KIND_UNION
                                   : BTF::BTF_KIND_STRUCT,
                               Record.Name});
  };
  Info.forEachReference([&](uint32_t &Id) {
    if (uint32_t Definition = FindDefinition(Info.Types[Id]))
      Id = Definition;
  });
  for (TypeRecord &Record : Info.Types)
    if (FindDefinition(Record))
      Record = {};
}

/// Numbers the sets of equal types in the order of their first members.
static std::vector<uint32_t> findEqualTypes(ArrayRef<TypeRecord> Types) {
  std::vector<uint32_t> Sets(Types.size());
  for (size_t NumSets = 1;;) {
    std::map<SmallVector<uint32_t, 3>, uint32_t> Numbers;
    std::vector<uint32_t> Finer;
    for (const TypeRecord &Original : Types) {
      TypeRecord Key = Original;
      Key.forEachReference([&](uint32_t &Id) { Id = Sets[Id]; });
      Key.Tail.append({Key.Name, Key.Info, Key.SizeOrType});
      Finer.push_back(
          Numbers.try_emplace(Key.Tail, Numbers.size()).first->second);
    }
    Sets = std::move(Finer);
    if (std::exchange(NumSets, Numbers.size()) == Numbers.size())
      return Sets;
  }
}

void TypeInfo::deduplicate() {
  resolveForwardDeclarations(*this);
  // Removed records are equal to `void`.
  std::vector<uint32_t> NewIds = findEqualTypes(Types);
  forEachReference([&](uint32_t &Id) { Id = NewIds[Id]; });
  std::vector<TypeRecord> Kept;
  for (auto [Record, Id] : zip(Types, NewIds))
    if (Id == Kept.size())
      Kept.push_back(std::move(Record));
  Types = std::move(Kept);
}
