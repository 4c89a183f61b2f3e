//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Questions about a table of types. TypeReader.cpp fills it.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::bpf::model;

StringRef bpf::model::dropFlavour(StringRef Name) {
  // The last run of exactly three underscores between other characters.
  unsigned Run = 0;
  for (size_t I = Name.rtrim('_').size(); I--;) {
    if (Name[I] != '_' && Run == 3)
      return Name.take_front(I + 1);
    Run = Name[I] == '_' ? Run + 1 : 0;
  }
  return Name;
}

uint32_t Types::strip(uint32_t Id) const {
  while ((*this)[Id].isModifier())
    Id = Table[Id].Referent;
  return Id;
}

std::optional<uint64_t> Types::getSize(uint32_t Id) const {
  const Type &T = stripped(Id);
  if (T.isPointer())
    return sizeof(uint64_t);
  if (T.Kind == BTF::BTF_KIND_VAR)
    return getSize(T.Referent);
  if (T.isArray()) {
    std::optional<uint64_t> Element = getSize(T.Referent);
    if (!Element || !isUInt<32>(*Element * T.Count))
      return std::nullopt;
    return *Element * T.Count;
  }
  if (T.isInteger() || T.isRecord() || T.Kind == BTF::BTF_KIND_FLOAT ||
      T.Kind == BTF::BTF_KIND_DATASEC)
    return T.Size;
  return std::nullopt;
}

unsigned Types::getBucket(StringRef Name) const {
  return xxh3_64bits(dropFlavour(Name)) & (Buckets.size() - 1);
}

void Types::addToIndex(uint32_t FirstId) {
  if (!isFromModule(FirstId))
    Buckets.assign(PowerOf2Ceil(size()), 0);
  NextInBucket.resize(size());
  for (uint32_t Id = size() - 1; Id >= FirstId; --Id) {
    const Type &T = Table[Id];
    if (T.Kind == BTF::BTF_KIND_DECL_TAG)
      DeclTags.emplace_back(T.Referent, Id);
    if (T.Name.empty())
      continue;
    uint32_t *Link = &Buckets[getBucket(T.Name)];
    while (*Link && *Link < Id)
      Link = &NextInBucket[*Link];
    NextInBucket[Id] = std::exchange(*Link, Id);
  }
  sort(DeclTags);
}

uint32_t Types::find(StringRef Name, BTF::TypeKinds Kind) const {
  uint32_t Id = Buckets[getBucket(Name)];
  while (Id && (Table[Id].Kind != Kind || Table[Id].Name != Name))
    Id = NextInBucket[Id];
  return Id;
}

SmallVector<uint32_t, 4> Types::findFlavours(StringRef Name) const {
  SmallVector<uint32_t, 4> Found;
  for (uint32_t Id = Buckets[getBucket(Name)]; Id; Id = NextInBucket[Id])
    if (dropFlavour(Table[Id].Name) == dropFlavour(Name))
      Found.push_back(Id);
  return Found;
}

bool Types::hasTypeTag(uint32_t Id, StringRef Tag) const {
  for (; (*this)[Id].isModifier(); Id = Table[Id].Referent)
    if (Table[Id].Kind == BTF::BTF_KIND_TYPE_TAG && Table[Id].Name == Tag)
      return true;
  return false;
}

SmallVector<StringRef, 2> Types::getDeclTags(uint32_t Id, int Component) const {
  SmallVector<StringRef, 2> Found;
  for (auto It = lower_bound(DeclTags, std::pair(Id, 0u));
       It != DeclTags.end() && It->first == Id; ++It)
    if (Table[It->second].Count == uint32_t(Component))
      Found.push_back(Table[It->second].Name);
  return Found;
}

std::optional<StringRef> Types::getString(uint32_t Offset) const {
  if (Offset >= Strings.size())
    return std::nullopt;
  return StringRef(Strings.data() + Offset);
}

void Types::layOutSection(
    uint32_t Id, uint32_t Size,
    function_ref<std::optional<uint32_t>(StringRef)> OffsetOf) {
  Type &Section = Table[Id];
  Section.Size = Size;
  if (Section.Members.empty())
    return;
  MutableArrayRef<Member> Variables(
      &AllMembers[0][Section.Members.data() - AllMembers[0].data()],
      Section.Members.size());
  for (Member &Variable : Variables)
    if (std::optional<uint32_t> Offset = OffsetOf(Variable.Name))
      Variable.BitOffset = uint64_t(*Offset) * 8;
  sort(Variables, [](const Member &A, const Member &B) {
    return std::tie(A.BitOffset, A.Type) < std::tie(B.BitOffset, B.Type);
  });
}
