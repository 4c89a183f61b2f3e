//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the definitions of maps, from BTF or from the structures of old.
//
//===----------------------------------------------------------------------===//

#include "Loader/Context.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::MapDefinition;
using model::Types;

namespace {
/// Reads a structure that is made with `__uint`, `__type` and their like.
class DefinitionReader {
public:
  DefinitionReader(Context &Ctx, const Twine &Name, bool IsInner)
      : Ctx(Ctx), Own(Ctx.Own), IsInner(IsInner) {
    Map.Name = Name.str();
  }

  /// Returns the index of the new map.
  unsigned read(uint32_t Type);

private:
  void refuse(const Twine &Fault) {
    Ctx.refuse("map '" + Map.Name + "' " + Fault);
  }
  uint32_t readNumber(const Types::Member &Field);
  uint32_t readType(const Types::Member &Field, uint32_t &Size);
  void setSize(uint32_t &Size, uint32_t Value, StringRef Field);
  void readValues(const Types::Member &Field);
  void readField(const Types::Member &Field);

  Context &Ctx;
  const Types &Own;
  bool IsInner;
  MapDefinition Map;
};
} // namespace

static MapType toMapType(Context &Ctx, StringRef Name, uint32_t Number) {
  if (isUInt<8>(Number))
    return MapType(Number);
  Ctx.refuse("map '" + Name + "' has the unknown type " + Twine(Number));
  return MapType::Unspecified;
}

/// An application's loader sets these sizes. The smallest stand in.
static void supplySizes(MapDefinition &Map) {
  constexpr uint32_t PageSize = 4096, LongestStackTrace = 127 * 8;
  if (Map.Type == MapType::StackTrace && !Map.ValueSize)
    Map.ValueSize = LongestStackTrace;
  if (Map.MaxEntries)
    return;
  switch (Map.Type) {
  case MapType::CgroupStorage:
  case MapType::CgroupStorageDeprecated:
  case MapType::InodeStorage:
  case MapType::PerCpuCgroupStorage:
  case MapType::PerfEventArray:
  case MapType::SkStorage:
  case MapType::TaskStorage:
    break;
  case MapType::Ringbuf:
  case MapType::UserRingbuf:
    Map.MaxEntries = PageSize;
    break;
  default:
    Map.MaxEntries = 1;
  }
}

static unsigned addMap(Context &Ctx, MapDefinition Map) {
  supplySizes(Map);
  Ctx.Maps.push_back(std::move(Map));
  return Ctx.Maps.size() - 1;
}

uint32_t DefinitionReader::readNumber(const Types::Member &Field) {
  const Types::Type &T = Own.stripped(Field.Type);
  if (T.isEnum() && T.Members.size() == 1)
    return T.Members[0].BitOffset;
  if (T.isPointer() && Own[T.Referent].isArray())
    return Own[T.Referent].Count;
  refuse("has a field '" + Field.Name + "' that is not made with __uint");
  return 0;
}

void DefinitionReader::setSize(uint32_t &Size, uint32_t Value,
                               StringRef Field) {
  if (Size && Size != Value)
    refuse("has a field '" + Field + "' that contradicts another");
  Size = Value;
}

uint32_t DefinitionReader::readType(const Types::Member &Field,
                                    uint32_t &Size) {
  const Types::Type &T = Own.stripped(Field.Type);
  std::optional<uint64_t> Bytes =
      T.isPointer() ? Own.getSize(T.Referent) : std::nullopt;
  if (!Bytes) {
    refuse("has a field '" + Field.Name + "' whose size is not known");
    return 0;
  }
  setSize(Size, *Bytes, Field.Name);
  return T.Referent;
}

void DefinitionReader::readValues(const Types::Member &Field) {
  setSize(Map.ValueSize, sizeof(uint32_t), Field.Name);
  const Types::Type &Array = Own.stripped(Field.Type);
  if (!Array.isArray() || !Own.stripped(Array.Referent).isPointer())
    return refuse("has a field 'values' that is not made with __array");
  if (Map.Type == MapType::ProgArray)
    return;
  if (Map.Type != MapType::ArrayOfMaps && Map.Type != MapType::HashOfMaps)
    return refuse("has a field 'values', but holds neither maps nor programs");
  if (IsInner)
    return refuse("is a map of maps inside another");
  Map.Inner = DefinitionReader(Ctx, Map.Name + ".inner", /*IsInner=*/true)
                  .read(Own.stripped(Array.Referent).Referent);
}

void DefinitionReader::readField(const Types::Member &Field) {
  StringRef Name = Field.Name;
  if (Name == "type")
    Map.Type = toMapType(Ctx, Map.Name, readNumber(Field));
  else if (Name == "max_entries")
    Map.MaxEntries = readNumber(Field);
  else if (Name == "map_flags")
    Map.Flags = readNumber(Field);
  else if (Name == "key_size")
    setSize(Map.KeySize, readNumber(Field), Name);
  else if (Name == "value_size")
    setSize(Map.ValueSize, readNumber(Field), Name);
  else if (Name == "key")
    Map.KeyType = readType(Field, Map.KeySize);
  else if (Name == "value")
    Map.ValueType = readType(Field, Map.ValueSize);
  else if (Name == "values")
    readValues(Field);
  else if (Name == "numa_node" || Name == "pinning" || Name == "map_extra")
    readNumber(Field);
  else
    refuse("has the unknown field '" + Name + "'");
}

unsigned DefinitionReader::read(uint32_t Type) {
  const Types::Type &Definition = Own.stripped(Type);
  if (Definition.Kind != BTF::BTF_KIND_STRUCT)
    refuse("is not defined by a structure");
  else
    for (const Types::Member &Field : Definition.Members)
      readField(Field);
  if (Map.Type == MapType::Unspecified)
    refuse("has no type");
  return addMap(Ctx, std::move(Map));
}

/// Every loader's structure starts with the same five numbers.
static void readLegacyMap(Context &Ctx, const ElfFile::Symbol &S) {
  StringRef Bytes = Ctx.File.Sections[S.Section].Bytes.substr(
      S.Value, S.Size ? S.Size : StringRef::npos);
  auto GetField = [&](unsigned Index) -> uint32_t {
    StringRef Field = Bytes.substr(4 * Index, 4);
    return Field.size() < 4
               ? 0
               : support::endian::read32(Field.data(), Ctx.File.Order);
  };
  MapDefinition Map;
  Map.Name = S.Name;
  Map.Type = toMapType(Ctx, S.Name, GetField(0));
  Map.KeySize = GetField(1);
  Map.ValueSize = GetField(2);
  Map.MaxEntries = GetField(3);
  Map.Flags = GetField(4);
  Ctx.DefinedMaps[{S.Section, S.Value}] = addMap(Ctx, std::move(Map));
}

static void placeArenaVariables(Context &Ctx, unsigned Section) {
  auto Arena = find_if(Ctx.Maps, [](const MapDefinition &Map) {
    return Map.Type == MapType::Arena;
  });
  if (Arena == Ctx.Maps.end())
    Ctx.refuse("there are variables in an arena, but no arena map");
  else
    Ctx.DataMaps[Section] = Arena - Ctx.Maps.begin();
}

void loader::readMaps(Context &Ctx) {
  for (auto [Index, Section] : enumerate(Ctx.File.Sections)) {
    if (Section.Name.split('/').first == "maps")
      for (unsigned Symbol : Section.Symbols)
        readLegacyMap(Ctx, Ctx.File.Symbols[Symbol]);
    if (Section.Name != ".maps" || !Section.Size)
      continue;
    ArrayRef<Types::Member> Variables = Ctx.getVariables(Section.Name);
    if (Variables.empty())
      Ctx.refuse("the maps in '.maps' have no BTF; compile with -g");
    for (const Types::Member &V : Variables)
      if (Ctx.Own[V.Type].Count != BTF::VAR_GLOBAL_EXTERNAL)
        Ctx.DefinedMaps[{Index, V.BitOffset / 8}] =
            DefinitionReader(Ctx, V.Name, /*IsInner=*/false)
                .read(Ctx.Own[V.Type].Referent);
  }
  for (auto [Index, Section] : enumerate(Ctx.File.Sections))
    if (Section.Name == ".addr_space.1" && Section.Size)
      placeArenaVariables(Ctx, Index);
}
