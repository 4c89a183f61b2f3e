//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Translates structs, unions, C++ classes and Rust enums. The kernel wants the
// members in order of offset, inside the record, and at 0 in a union.
//
//===----------------------------------------------------------------------===//

#include "BTF/TypeTranslator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::BTF;
using namespace llvm::dwarf;

/// In a record with bit-fields, the rest of an offset's word holds the width.
constexpr unsigned OffsetBitsBesideWidth = 24;

/// Whether \p Element takes up room at a fixed offset.
static bool isStored(const DIDerivedType &Element) {
  if (Element.getTag() == DW_TAG_inheritance)
    return !Element.isVirtual();
  return Element.getTag() == DW_TAG_member && !Element.isStaticMember();
}

static bool isFloat(const DIType *Ty) {
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Ty);
  return Basic && Basic->getEncoding() == DW_ATE_float;
}

std::optional<BTFEntry> TypeTranslator::translateMember(const DINode *Element,
                                                        const BTFType &Record) {
  // The variants of a Rust enum overlay the whole of it.
  if (const auto *Variants = dyn_cast_or_null<DICompositeType>(Element);
      Variants && Variants->getTag() == DW_TAG_variant_part) {
    BTFType *Union = create(BTF_KIND_UNION);
    defineRecord(*Union, *Variants, Record.Size);
    return BTFEntry{"", Union};
  }

  const auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
  if (!Member || !isStored(*Member))
    return std::nullopt;
  const DIType *Ty = Member->getBaseType();
  const DIType *Underlying = getUnderlyingType(Ty);
  uint64_t Offset = Member->getOffsetInBits();
  uint64_t Bytes = getSize(Ty);
  BTFEntry Entry{Member->getName(), getSized(Ty, Member->getSizeInBits() / 8),
                 Offset};

  uint64_t Bits = Bytes ? Bytes * 8 : Member->getSizeInBits();
  if (Member->isBitField()) {
    Entry.Size = Bits = std::min(Bits, Member->getSizeInBits());
    // The kernel copies at most 128 bits, counted from a byte boundary.
    if (!Bits || !isPowerOf2_64(Bytes) || Bytes > 16 || Offset % 8 + Bits > 128)
      return std::nullopt;
    // It takes an enum in a bit-field for an int.
    if (Bits > 32 && Underlying->getTag() == DW_TAG_enumeration_type)
      Entry.Type = getUnsigned(Bytes);
  } else if (Offset % 8) {
    return std::nullopt;
  } else if (isFloat(Underlying) && Bytes &&
             Offset % std::min<uint64_t>(Bits, 64)) {
    // It refuses a misaligned float even in a packed record.
    Entry.Type = createBytes(Bytes);
  }
  if (!isUInt<32>(Offset) || Offset + Bits > uint64_t(Record.Size) * 8)
    return std::nullopt;

  if (Record.Kind == BTF_KIND_UNION && Offset) {
    BTFType *Wrapper = create(BTF_KIND_STRUCT);
    Wrapper->Size = Record.Size;
    Wrapper->KindFlag = Entry.Size;
    Wrapper->Entries.push_back(Entry);
    return BTFEntry{"", Wrapper};
  }
  return Entry;
}

void TypeTranslator::defineRecord(BTFType &Node, const DICompositeType &Ty,
                                  uint64_t Bytes) {
  bool IsUnion =
      Ty.getTag() == DW_TAG_union_type || Ty.getTag() == DW_TAG_variant_part;
  Node.Kind = IsUnion ? BTF_KIND_UNION : BTF_KIND_STRUCT;
  Node.Name = Ty.getName();
  Node.Size = Bytes;

  DINodeArray Elements = Ty.getElements();
  SmallVectorImpl<BTFEntry> &Members = Node.Entries;
  auto Add = [&](const DINode *Element, unsigned Index) {
    if (std::optional<BTFEntry> Member = translateMember(Element, Node))
      Members.emplace_back(*Member).SourceIndex = Index;
  };
  Add(Ty.getDiscriminator(), Elements.size());
  for (auto [Index, Element] : enumerate(Elements))
    Add(Element, Index);

  // Members at one offset keep their order, with a discriminant ahead of them.
  auto Key = [&](const BTFEntry &Member) {
    return std::tuple(Member.Value, Member.SourceIndex != Elements.size(),
                      Member.SourceIndex);
  };
  llvm::sort(Members, [&](const BTFEntry &A, const BTFEntry &B) {
    return Key(A) < Key(B);
  });
  auto IsBitField = [](const BTFEntry &Member) { return Member.Size != 0; };
  if (!Members.empty() && !isUInt<OffsetBitsBesideWidth>(Members.back().Value))
    erase_if(Members, IsBitField);
  Members.truncate(std::min<size_t>(Members.size(), MAX_VLEN));
  Node.KindFlag = any_of(Members, IsBitField);

  addDeclTags(Node, Ty.getAnnotations());
  for (auto [Position, Member] : enumerate(Members))
    if (Member.SourceIndex < Elements.size())
      if (auto *Source = dyn_cast<DIDerivedType>(Elements[Member.SourceIndex]))
        addDeclTags(Node, Source->getAnnotations(), Position);
}
