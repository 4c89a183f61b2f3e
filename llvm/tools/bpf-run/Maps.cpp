//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads libbpf's map definitions, which exist only as types in BTF.
//
//===----------------------------------------------------------------------===//

#include "Image.h"
#include "llvm/DebugInfo/BTF/BTFParser.h"

using namespace llvm;
using namespace llvm::bpfrun;

namespace {
enum MapType { Array = 2, PerCPUArray = 6 };
/// Bounds the walks below, should the types form a cycle.
constexpr unsigned MaxTypeDepth = 32;
} // namespace

/// The type behind typedefs, qualifiers and tags.
static const BTF::CommonType *resolve(const BTFParser &Types, uint32_t Id) {
  for (unsigned Depth = 0; Depth != MaxTypeDepth; ++Depth) {
    const BTF::CommonType *Type = Types.findType(Id);
    if (!Type || !is_contained({BTF::BTF_KIND_TYPEDEF, BTF::BTF_KIND_CONST,
                                BTF::BTF_KIND_VOLATILE, BTF::BTF_KIND_TYPE_TAG},
                               Type->getKind()))
      return Type;
    Id = Type->Type;
  }
  return nullptr;
}

static uint64_t sizeOf(const BTFParser &Types, uint32_t Id) {
  uint64_t Count = 1;
  for (unsigned Depth = 0; Depth != MaxTypeDepth; ++Depth) {
    const BTF::CommonType *Type = resolve(Types, Id);
    if (!Type)
      break;
    const auto *AsArray = dyn_cast<BTF::ArrayType>(Type);
    if (!AsArray)
      return Count * (Type->getKind() == BTF::BTF_KIND_PTR ? 8 : Type->Size);
    Count *= AsArray->getArray().Nelems;
    Id = AsArray->getArray().ElemType;
  }
  return 0;
}

/// A member is `T *name` for a type and `int (*name)[N]` for a number.
static Map readMap(const BTFParser &Types, const BTF::StructType &Definition) {
  Map Result;
  for (const BTF::BTFMember &Member : Definition.members()) {
    const BTF::CommonType *Pointer = resolve(Types, Member.Type);
    if (!Pointer || Pointer->getKind() != BTF::BTF_KIND_PTR)
      continue;
    StringRef Name = Types.findString(Member.NameOff);
    uint64_t Size = sizeOf(Types, Pointer->Type), Number = Size / 4;
    if (Name == "type")
      Result.IsArray = Number == Array || Number == PerCPUArray;
    else if (Name == "max_entries")
      Result.MaxEntries = Number;
    else if (Name == "key" || Name == "key_size")
      Result.KeySize = Name == "key" ? Size : Number;
    else if (Name == "value" || Name == "value_size")
      Result.ValueSize = Name == "value" ? Size : Number;
  }
  return Result;
}

Expected<std::map<std::string, Map>>
bpfrun::readMaps(const object::ObjectFile &Object) {
  if (!BTFParser::hasBTFSections(Object))
    return createStringError("maps need BTF; compile with -g");
  BTFParser Types;
  BTFParser::ParseOptions Options;
  Options.LoadTypes = true;
  if (Error E = Types.parse(Object, Options))
    return E;

  std::map<std::string, Map> Maps;
  for (uint32_t Id = 1; Id < Types.typesCount(); ++Id) {
    const BTF::CommonType *Variable = Types.findType(Id);
    if (Variable->getKind() != BTF::BTF_KIND_VAR)
      continue;
    if (const auto *Definition = dyn_cast_if_present<BTF::StructType>(
            resolve(Types, Variable->Type)))
      Maps[Types.findString(Variable->NameOff).str()] =
          readMap(Types, *Definition);
  }
  return Maps;
}
