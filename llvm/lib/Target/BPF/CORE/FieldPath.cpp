//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds paths, and computes what each kind of field relocation yields for the
// layout that the program was compiled with.
//
//===----------------------------------------------------------------------===//

#include "CORE/FieldPath.h"
#include "CORE/AccessCall.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace llvm::bpf;

FieldPath::FieldPath(AccessCall &First, DIType *Root, const TypeShape &Shape)
    : First(&First), Last(&First), Root(Root), Shape(Shape) {}

/// The type that \p Step indexes. A pointer is an array of unknown length.
static TypeShape getIndexedType(const AccessCall &Step) {
  DIType *Ty = getPreservedType(Step);
  if (!Step.isPointerSubscript())
    return TypeShape(Ty);
  auto *Pointer =
      dyn_cast_or_null<DIDerivedType>(stripQualifiersAndTypedefs(Ty));
  TypeShape Shape(Pointer ? Pointer->getBaseType() : nullptr);
  Shape.Dimensions.insert(Shape.Dimensions.begin(), 0);
  return Shape;
}

Expected<std::optional<FieldPath>> FieldPath::create(AccessCall &Step,
                                                     const FieldPath *Previous,
                                                     RecordNames &Names) {
  TypeShape Indexed = getIndexedType(Step);
  bool Continues =
      Previous && !Step.isPointerSubscript() && Previous->Shape == Indexed;

  if (Step.isSubscript()) {
    if (Indexed.Dimensions.empty() ||
        (!Continues && !Indexed.hasRecordElements()))
      return std::nullopt;
    FieldPath Path =
        Continues ? *Previous
                  : FieldPath(Step, Names.getNamed(Indexed.Element), Indexed);
    Path.Last = &Step;
    if (!Path.appendSubscript(Step.getIndex()))
      return std::nullopt;
    return Path;
  }

  if (!Indexed.hasRecordElements() || !Indexed.Dimensions.empty())
    return createStringError("this relocatable access has lost the debug "
                             "information for its struct or union");
  DIType *Root = stripQualifiers(getPreservedType(Step));
  FieldPath Path =
      Continues ? *Previous : FieldPath(Step, Names.getNamed(Root), Indexed);
  Path.Last = &Step;
  if (Error E = Path.appendMember(Step))
    return E;
  return Path;
}

/// A C++ class also lists its bases, methods and static members.
static bool isField(const DINode *Element) {
  const auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
  return Member && Member->getTag() == dwarf::DW_TAG_member &&
         !Member->isStaticMember() && !Member->isArtificial();
}

Error FieldPath::appendMember(AccessCall &Step) {
  DINodeArray Elements = cast<DICompositeType>(Shape.Element)->getElements();
  // Clang counts only the fields, and a relocation counts all elements.
  unsigned Index = 0;
  for (int64_t Fields = 0; Index != Elements.size(); ++Index)
    if (isField(Elements[Index]) && Fields++ == Step.getIndex())
      break;
  if (Index == Elements.size())
    return createStringError("this relocatable access names member " +
                             Twine(Step.getIndex()) + ", which '" +
                             Shape.Element->getName() + "' does not have");
  Indices.push_back(Index);
  IsLastMember = none_of(drop_begin(Elements, Index + 1), isField);
  auto *Member = cast<DIDerivedType>(Elements[Index]);
  Shape = TypeShape(Member->getBaseType());
  if (Member->isBitField())
    BitField = Member;
  else
    Offset += Member->getOffsetInBits() / 8;
  return Error::success();
}

bool FieldPath::appendSubscript(int64_t Index) {
  uint64_t Length = Shape.Dimensions.front();
  Shape.Dimensions.erase(Shape.Dimensions.begin());
  if (Indices.empty()) {
    RootIndex += Index * Shape.countElements();
    return true;
  }
  // The loader refuses an index outside the array, even that of its end.
  bool IsFlexible = !Length && IsLastMember;
  if (Index < 0 || (!IsFlexible && uint64_t(Index) >= Length))
    return false;
  Indices.push_back(Index);
  IsLastMember = false;
  Offset += Index * Shape.getSizeInBytes();
  return true;
}

Value *FieldPath::getBase() const { return First->getBase(); }

uint64_t FieldPath::getRootSize() const {
  return TypeShape(Root).getSizeInBytes();
}

uint64_t FieldPath::getOffsetFromBase() const {
  return std::max<int64_t>(RootIndex, 0) * getRootSize() + Offset;
}

FieldPath FieldPath::withLoadersWindow() const {
  FieldPath Path = *this;
  Path.HasLoadersWindow = true;
  return Path;
}

/// The loader replaces all that a query says about a window, so any will do
/// that holds the field. The first choice is that of LLVM's own backend.
Expected<FieldPath::Window> FieldPath::findWindow() const {
  uint64_t Size = Shape.getSizeInBytes();
  // Windows are aligned relative to this.
  uint64_t Origin = 0;
  if (StructType *Struct = Last->getStructType(); Struct && !HasLoadersWindow) {
    Size = Last->getDataLayout().getABITypeAlign(Struct).value();
    Origin = getOffsetFromBase();
  }
  uint64_t Begin =
      (getOffsetFromBase() - Origin) * 8 + BitField->getOffsetInBits();
  uint64_t End = Begin + BitField->getSizeInBits();
  for (Size = bit_ceil(std::min<uint64_t>(Size, 8)); Size <= 8; Size *= 2) {
    uint64_t Start = alignDown(Begin / 8, Size);
    if (End <= (Start + Size) * 8)
      return Window{Origin + Start, Size};
  }
  return createStringError("bit-field '" + BitField->getName() +
                           "' cannot be relocated, because it does not lie "
                           "within an aligned 8 bytes");
}

Expected<uint64_t>
FieldPath::computeBitFieldValue(BTF::PatchableRelocKind Kind) const {
  Expected<Window> Bytes = findWindow();
  if (!Bytes)
    return Bytes.takeError();
  uint64_t Width = BitField->getSizeInBits();
  uint64_t BitsBefore =
      BitField->getOffsetInBits() + (getOffsetFromBase() - Bytes->Offset) * 8;
  switch (Kind) {
  case BTF::FIELD_BYTE_OFFSET:
    return Bytes->Offset;
  case BTF::FIELD_BYTE_SIZE:
    return Bytes->Size;
  case BTF::FIELD_LSHIFT_U64:
    return Last->getDataLayout().isLittleEndian()
               ? 64 - BitsBefore - Width
               : 64 - Bytes->Size * 8 + BitsBefore;
  case BTF::FIELD_RSHIFT_U64:
    return 64 - Width;
  default:
    llvm_unreachable("does not depend on the window");
  }
}

Expected<uint64_t> FieldPath::computeValue(BTF::PatchableRelocKind Kind) const {
  if (Kind == BTF::FIELD_EXISTENCE)
    return 1;
  if (Kind == BTF::FIELD_SIGNEDNESS) {
    if (std::optional<bool> IsSigned = Shape.isSigned())
      return *IsSigned;
    return createStringError("cannot ask whether this field is signed: it is "
                             "neither an integer nor an enum");
  }
  if (BitField)
    return computeBitFieldValue(Kind);
  if (Kind == BTF::FIELD_BYTE_OFFSET)
    return getOffsetFromBase();
  if (Indices.empty() && !Shape.Dimensions.empty())
    return createStringError("the size of an array can be relocated only if "
                             "it is a member of a struct or union");
  uint64_t Size = Shape.getSizeInBytes();
  if (Kind == BTF::FIELD_BYTE_SIZE)
    return Size;
  if (Size > 8)
    return createStringError("cannot ask for the shifts that extract this "
                             "field: it is larger than 8 bytes");
  return 64 - Size * 8;
}

Expected<bpf::Relocation>
FieldPath::relocate(BTF::PatchableRelocKind Kind) const {
  Expected<uint64_t> Value = computeValue(Kind);
  if (!Value)
    return Value.takeError();
  if (!isUInt<31>(*Value) ||
      !isUInt<31>(SaturatingMultiply(AbsoluteValue(RootIndex), getRootSize())))
    return createStringError("this field is too large or too far from its "
                             "pointer to be relocated: the limit is 2 GiB");
  return Relocation{Kind, Root, getAccessString(), *Value};
}

std::string FieldPath::getAccessString() const {
  std::string Access = itostr(std::max<int64_t>(RootIndex, 0));
  for (uint64_t Index : Indices)
    Access += ":" + utostr(Index);
  return Access;
}

std::optional<bpf::Relocation> FieldPath::getBackwardOffset() const {
  if (RootIndex >= 0)
    return std::nullopt;
  uint64_t Count = AbsoluteValue(RootIndex);
  return Relocation{BTF::FIELD_BYTE_OFFSET, Root, utostr(Count),
                    Count * getRootSize()};
}

namespace {
struct LastMember {
  /// Null if the path has none, or is malformed.
  const DIDerivedType *Member = nullptr;
  /// The indices that lead to it, and the bytes that the rest lead into it.
  StringRef Access;
  uint64_t Within = 0;
};
} // namespace

static LastMember findLastMember(const bpf::Relocation &Field) {
  LastMember Last;
  TypeShape Shape(Field.Root);
  for (StringRef Step : drop_begin(split(Field.Access, ':'))) {
    uint64_t Index;
    if (!to_integer(Step, Index, 10))
      return {};
    if (!Shape.Dimensions.empty()) {
      Shape.Dimensions.erase(Shape.Dimensions.begin());
      Last.Within += Index * Shape.getSizeInBytes();
      continue;
    }
    if (!Shape.hasRecordElements())
      return {};
    DINodeArray Elements = cast<DICompositeType>(Shape.Element)->getElements();
    if (Index >= Elements.size() || !isField(Elements[Index]))
      return {};
    Last = {cast<DIDerivedType>(Elements[Index]),
            StringRef(Field.Access.data(), Step.end() - Field.Access.data())};
    Shape = TypeShape(Last.Member->getBaseType());
  }
  return Last;
}

std::optional<bpf::Relocation>
bpf::findElement(const Relocation &Field, int64_t Bytes, unsigned ElementSize) {
  auto [Last, ToMember, Within] = findLastMember(Field);
  if (!Last)
    return std::nullopt;
  TypeShape Member(Last->getBaseType());
  Within += Bytes;
  if (Member.Dimensions.empty() || Member.hasRecordElements() ||
      Within >= Member.getSizeInBytes())
    return std::nullopt;

  Relocation Element{Field.Kind, Field.Root, ToMember.str(),
                     Field.Value + Bytes};
  while (!Member.Dimensions.empty()) {
    Member.Dimensions.erase(Member.Dimensions.begin());
    Element.Access += ":" + utostr(Within / Member.getSizeInBytes());
    Within %= Member.getSizeInBytes();
  }
  // The loader scales the index by the kernel's elements, and a flavour of a
  // type is there to differ from the kernel's.
  bool IsAlike = ElementSize ? Member.getSizeInBytes() == ElementSize
                             : !Field.Root->getName().contains("___");
  return IsAlike && !Within ? std::optional(Element) : std::nullopt;
}

bool bpf::isOfBitField(const Relocation &Field) {
  const DIDerivedType *Member = findLastMember(Field).Member;
  return Member && Member->isBitField();
}
