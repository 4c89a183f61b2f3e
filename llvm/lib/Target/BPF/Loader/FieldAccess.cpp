//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A relocation numbers the members of the object's types. Their names find them
// in the kernel's.
//
//===----------------------------------------------------------------------===//

#include "Loader/FieldAccess.h"
#include "Loader/TypeComparison.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Types;

std::optional<uint64_t> Field::query(BTF::PatchableRelocKind Kind,
                                     endianness Order) const {
  std::optional<uint64_t> Size = Table->getSize(Type);
  if (!Size || (BitSize && !*Size))
    return std::nullopt;
  uint64_t Bytes = *Size, Start = BitOffset / 8;
  uint64_t Bits = BitSize ? BitSize : Bytes * 8;
  // A bit-field is read by the smallest aligned load that covers it.
  for (; BitSize; Bytes *= 2) {
    Start = alignDown(BitOffset / 8, Bytes);
    if (BitOffset + Bits <= (Start + Bytes) * 8)
      break;
    if (Bytes >= sizeof(uint64_t))
      return std::nullopt;
  }
  uint64_t Before = BitOffset - Start * 8;
  switch (Kind) {
  case BTF::FIELD_BYTE_OFFSET:
    return Start;
  case BTF::FIELD_BYTE_SIZE:
    return Bytes;
  case BTF::FIELD_SIGNEDNESS:
    return Table->stripped(Type).IsSigned;
  case BTF::FIELD_LSHIFT_U64:
    return Order == endianness::little ? 64 - Before - Bits
                                       : 64 - Bytes * 8 + Before;
  case BTF::FIELD_RSHIFT_U64:
    return 64 - Bits;
  default:
    llvm_unreachable("not a question about a field's place");
  }
}

uint32_t Field::getLoadedType() const {
  uint32_t Id = BitSize ? 0 : Table->strip(Type);
  while ((*Table)[Id].isArray())
    Id = Table->strip((*Table)[Id].Referent);
  return Id;
}

static Field enterMember(Field F, const Types::Member &M) {
  return {F.Table, M.Type, F.BitOffset + M.BitOffset, M.BitSize};
}

static std::optional<Field> skipElements(Field F, uint32_t Count) {
  std::optional<uint64_t> Size = F.Table->getSize(F.Type);
  if (!Size)
    return std::nullopt;
  F.BitOffset += Count * *Size * 8;
  return F;
}

/// \p MayBeFlexible says that the array ends a structure.
static std::optional<Field> enterElement(Field F, uint32_t Index,
                                         bool MayBeFlexible) {
  const Types::Type &T = F.Table->stripped(F.Type);
  if (!T.isArray() || (Index >= T.Count && !(MayBeFlexible && !T.Count)))
    return std::nullopt;
  return skipElements({F.Table, T.Referent, F.BitOffset}, Index);
}

std::optional<FieldAccess> FieldAccess::parse(const Types &Own, uint32_t Root,
                                              ArrayRef<uint32_t> Indices) {
  FieldAccess Result;
  Result.FirstIndex = Indices.front();
  std::optional<Field> At = skipElements({&Own, Root}, Result.FirstIndex);
  for (uint32_t Index : Indices.drop_front()) {
    if (!At)
      break;
    const Types::Type &T = Own.stripped(At->Type);
    if (!T.isRecord()) {
      At = enterElement(*At, Index, /*MayBeFlexible=*/true);
      Result.Steps.push_back({"", Index, T.Referent});
      continue;
    }
    if (Index >= T.Members.size())
      return std::nullopt;
    const Types::Member &M = T.Members[Index];
    At = enterMember(*At, M);
    if (!M.Name.empty())
      Result.Steps.push_back({M.Name, Index, M.Type});
  }
  if (!At)
    return std::nullopt;
  Result.OwnField = *At;
  return Result;
}

namespace {
/// Looks for a name in a record and in its members without names.
struct MemberSearch {
  StringRef Name;
  function_ref<bool(uint32_t)> IsCompatible;
  bool FoundLast = false;
  SmallSet<uint32_t, 8> Searched = {};

  std::optional<Field> run(Field F) {
    const Types::Type &T = F.Table->stripped(F.Type);
    if (!T.isRecord() || !Searched.insert(F.Type).second)
      return std::nullopt;
    for (const Types::Member &M : T.Members) {
      if (M.Name == Name) {
        FoundLast = &M == &T.Members.back();
        return IsCompatible(M.Type) ? std::optional(enterMember(F, M))
                                    : std::nullopt;
      }
      if (M.Name.empty())
        if (std::optional<Field> Found = run(enterMember(F, M)))
          return Found;
    }
    return std::nullopt;
  }
};
} // namespace

std::optional<Field> FieldAccess::findIn(const Types &Kernel,
                                         uint32_t Root) const {
  std::optional<Field> At = skipElements({&Kernel, Root}, FirstIndex);
  bool EndsRecord = false;
  for (const Step &S : Steps) {
    if (!At)
      break;
    if (S.Name.empty()) {
      At = enterElement(*At, S.Index, std::exchange(EndsRecord, false));
      continue;
    }
    auto IsCompatible = [&](uint32_t Type) {
      return TypeComparison(*OwnField.Table, Kernel)
          .areCompatibleFields(S.Type, Type);
    };
    MemberSearch Search = {S.Name, IsCompatible};
    At = Search.run(*At);
    EndsRecord = Search.FoundLast;
  }
  return At;
}

std::string FieldAccess::getPath() const {
  std::string Path;
  for (const Step &S : Steps)
    Path += S.Name.empty() ? "[" + std::to_string(S.Index) + "]"
                           : "." + S.Name.str();
  return Path;
}
