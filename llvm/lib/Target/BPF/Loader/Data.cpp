//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each section of variables becomes a map. The verifier takes the contents of a
// read-only one as constants, so a loader's settings decide what it walks.
//
//===----------------------------------------------------------------------===//

#include "Loader/Data.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::MapDefinition;
using model::Types;

MapDefinition loader::makeDataMap(StringRef Name, uint32_t Size,
                                  bool IsReadOnly) {
  MapDefinition Map;
  Map.Name = Name;
  Map.Type = MapType::Array;
  Map.KeySize = sizeof(uint32_t);
  Map.ValueSize = Size;
  Map.MaxEntries = 1;
  Map.IsDataSection = true;
  if (IsReadOnly) {
    Map.Flags = ReadOnlyForPrograms;
    Map.Contents.resize(Size);
  }
  return Map;
}

void loader::writeNumber(MapDefinition &Map, const Variable &V, uint64_t Value,
                         endianness Order) {
  for (uint32_t I = 0; I < V.Size; ++I, Value >>= 8)
    Map.Contents[V.Offset +
                 (Order == endianness::little ? I : V.Size - 1 - I)] = Value;
}

/// Follows a path such as `.limits.2` through members and elements.
static std::optional<Variable> findPart(const Types &Own, Variable V,
                                        StringRef Path) {
  while (Path.consume_front(".")) {
    StringRef Step = Path.take_until([](char C) { return C == '.'; });
    Path = Path.drop_front(Step.size());
    const Types::Type &T = Own.stripped(V.Type);
    const Types::Member *M = find_if(
        T.Members, [&](const Types::Member &M) { return M.Name == Step; });
    uint64_t Offset;
    if (uint32_t Index; T.isArray() && !Step.getAsInteger(10, Index)) {
      V.Type = T.Referent;
      Offset = Index * Own.getSize(V.Type).value_or(0);
    } else if (T.isRecord() && M != T.Members.end() && !M->BitSize) {
      V.Type = M->Type;
      Offset = M->BitOffset / 8;
    } else {
      return std::nullopt;
    }
    std::optional<uint64_t> Size = Own.getSize(V.Type);
    if (!Size || Offset + *Size > V.Size)
      return std::nullopt;
    V.Offset += Offset;
    V.Size = *Size;
  }
  return V;
}

static std::optional<uint64_t> parseNumber(const Types::Type &T,
                                           StringRef Text) {
  for (const Types::Member &Enumerator : T.Members)
    if (Enumerator.Name == Text)
      return Enumerator.BitOffset;
  // A kernel's configuration has these letters, and a char takes them as such.
  if (Text == "n" || Text == "y" || Text == "m")
    return T.Size == 1 && !T.IsBool && !T.isEnum()
               ? Text[0]
               : StringRef("nym").find(Text);
  if (Text == "false" || Text == "true")
    return Text == "true";
  unsigned Bits = T.IsBool ? 1 : 8 * T.Size;
  if (uint64_t Value; !Text.getAsInteger(0, Value) && isUIntN(Bits, Value))
    return Value;
  if (int64_t Value;
      !T.IsBool && !Text.getAsInteger(0, Value) && isIntN(Bits, Value))
    return Value;
  return std::nullopt;
}

static bool writeValue(Context &Ctx, MapDefinition &Map, const Variable &V,
                       StringRef Text) {
  const Types::Type &T = Ctx.Own.stripped(V.Type);
  if (T.isArray() && Ctx.Own.getSize(T.Referent) == 1u) {
    if (Text.size() > V.Size)
      return false;
    auto Start = Map.Contents.begin() + V.Offset;
    std::fill(copy(Text, Start), Start + V.Size, 0);
    return true;
  }
  if (!T.isInteger() || !T.Size || T.Size > sizeof(uint64_t))
    return false;
  std::optional<uint64_t> Value = parseNumber(T, Text);
  if (Value)
    writeNumber(Map, V, *Value, Ctx.File.Order);
  return Value.has_value();
}

Error loader::applySettings(Context &Ctx, MapDefinition &Map, const Variable &V,
                            bool IsOpen) {
  SmallVector<std::pair<uint32_t, uint32_t>> Known;
  for (const auto &[Name, Text] : Ctx.Given.Settings) {
    StringRef Path = Name;
    if (!Path.consume_front(V.Name) || (!Path.empty() && Path[0] != '.'))
      continue;
    std::optional<Variable> Part = findPart(Ctx.Own, V, Path);
    if (!Part)
      continue;
    if (!writeValue(Ctx, Map, *Part, Text))
      return createStringError("'" + Name + "' cannot hold the value '" + Text +
                               "'");
    Ctx.UsedSettings.insert(Name);
    Known.emplace_back(Part->Offset, Part->Offset + Part->Size);
  }
  if (!IsOpen)
    return Error::success();

  Known.emplace_back(V.Offset + V.Size, V.Offset + V.Size);
  sort(Known);
  uint32_t Next = V.Offset;
  for (auto [Begin, End] : Known) {
    if (Next < Begin)
      Map.Settings.emplace_back(Next, Begin);
    Next = std::max(Next, End);
  }
  return Error::success();
}

static bool isVolatile(const Types &Own, uint32_t Id) {
  for (; Own[Id].isModifier() || Own[Id].isArray(); Id = Own[Id].Referent)
    if (Own[Id].Kind == BTF::BTF_KIND_VOLATILE)
      return true;
  return Own[Id].isRecord() &&
         any_of(Own[Id].Members, [&](const Types::Member &M) {
           return isVolatile(Own, M.Type);
         });
}

/// A global number that is still read was not folded, so it is meant to be set.
static bool isGlobalNumber(const ElfFile::Symbol &Symbol) {
  return !Symbol.IsLocal && isPowerOf2_64(Symbol.Size) &&
         Symbol.Size <= sizeof(uint64_t);
}

static Error readConstants(Context &Ctx, const ElfFile::Section &Section,
                           MapDefinition &Map) {
  copy(Section.Bytes, Map.Contents.begin());
  for (const Types::Member &Listed : Ctx.getVariables(Section.Name)) {
    uint32_t Type = Ctx.Own[Listed.Type].Referent;
    uint64_t Offset = Listed.BitOffset / 8;
    uint64_t Size = Ctx.Own.getSize(Type).value_or(0);
    if (Offset + Size > Section.Size)
      return createStringError("variable '" + Listed.Name +
                               "' lies outside section '" + Section.Name + "'");
    if (Error Failure = applySettings(
            Ctx, Map, {Listed.Name, Type, uint32_t(Offset), uint32_t(Size)},
            !Ctx.Given.KernelTypes &&
                (isVolatile(Ctx.Own, Type) ||
                 (Ctx.Own[Listed.Type].Count != BTF::VAR_STATIC &&
                  Ctx.Own.stripped(Type).isInteger()))))
      return Failure;
  }
  if (Ctx.Given.KernelTypes)
    return Error::success();
  for (unsigned Index : Section.Symbols) {
    const ElfFile::Symbol &Symbol = Ctx.File.Symbols[Index];
    std::pair<uint32_t, uint32_t> Bytes(Symbol.Value,
                                        Symbol.Value + Symbol.Size);
    if (isGlobalNumber(Symbol) && Ctx.getVariables(Section.Name).empty() &&
        Bytes.second <= Section.Size)
      Map.Settings.push_back(Bytes);
  }
  return Error::success();
}

static bool isNamedAfter(StringRef Section, StringRef Family) {
  return Section.consume_front(Family) &&
         (Section.empty() || Section[0] == '.');
}

Error loader::readDataSections(Context &Ctx) {
  for (auto [Index, Section] : enumerate(Ctx.File.Sections)) {
    bool IsReadOnly =
        isNamedAfter(Section.Name, ".rodata") && !Section.Bytes.empty();
    if (!Section.Size || !(IsReadOnly || isNamedAfter(Section.Name, ".data") ||
                           isNamedAfter(Section.Name, ".bss")))
      continue;
    Ctx.DataMaps[Index] = Ctx.Maps.size();
    MapDefinition &Map = Ctx.Maps.emplace_back(
        makeDataMap(Section.Name, Section.Size, IsReadOnly));
    Map.ValueType = Ctx.Own.find(Section.Name, BTF::BTF_KIND_DATASEC);
    if (IsReadOnly)
      if (Error Failure = readConstants(Ctx, Section, Map))
        return Failure;
  }
  return Error::success();
}
