//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Translates every kind of type but records.
//
//===----------------------------------------------------------------------===//

#include "BTF/TypeTranslator.h"
#include "CORE/DebugTypes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::BTF;
using namespace llvm::dwarf;

/// Returns the kind of a pointer, typedef or qualifier that BTF has.
static TypeKinds getDerivedKind(const DIType &Ty) {
  switch (Ty.getTag()) {
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
  case DW_TAG_unspecified_type: // The type of nullptr.
    return BTF_KIND_PTR;
  case DW_TAG_typedef:
  case DW_TAG_template_alias:
    return Ty.getName().empty() ? BTF_KIND_UNKN : BTF_KIND_TYPEDEF;
  case DW_TAG_const_type:
    return BTF_KIND_CONST;
  case DW_TAG_volatile_type:
    return BTF_KIND_VOLATILE;
  case DW_TAG_restrict_type:
    return BTF_KIND_RESTRICT;
  default:
    return BTF_KIND_UNKN;
  }
}

/// Whether \p Ty has the layout of its base type.
static bool isAlias(const DIType *Ty) {
  return isa_and_nonnull<DIDerivedType>(Ty) &&
         getDerivedKind(*Ty) != BTF_KIND_PTR &&
         Ty->getTag() != DW_TAG_ptr_to_member_type;
}

static bool isRecord(const DIType &Ty) {
  return isa<DICompositeType>(Ty) &&
         is_contained(
             {DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type},
             Ty.getTag());
}

const DIType *bpf::getUnderlyingType(const DIType *Ty) {
  while (isAlias(Ty))
    Ty = cast<DIDerivedType>(Ty)->getBaseType();
  return Ty;
}

static bool hasSize(const DIType *Ty) {
  Ty = getUnderlyingType(Ty);
  return Ty && !isa<DISubroutineType>(Ty) &&
         !(isRecord(*Ty) && Ty->isForwardDecl());
}

uint64_t TypeTranslator::getSize(const DIType *Ty) {
  if (!hasSize(Ty))
    return 0;
  Ty = getUnderlyingType(Ty);
  if (getDerivedKind(*Ty) == BTF_KIND_PTR)
    return 8;
  // An enum that is only declared. The kernel wants a size even so.
  if (Ty->getTag() == DW_TAG_enumeration_type && !Ty->getSizeInBits())
    return 4;
  return std::min<uint64_t>(divideCeil(Ty->getSizeInBits(), 8), UINT32_MAX);
}

bool TypeTranslator::isNamedRecord(const DIType *Ty) {
  return Ty && isRecord(*Ty) && !Ty->getName().empty();
}

BTFType *TypeTranslator::create(TypeKinds Kind, StringRef Name,
                                BTFType *Target) {
  auto *Node = new (Allocator.Allocate()) BTFType();
  Node->Kind = Kind;
  Node->Name = Name;
  Node->Target = Target;
  return Node;
}

BTFType *TypeTranslator::get(const DIType *Ty) {
  // BTF has no word for _Atomic and its like.
  while (isAlias(Ty) && getDerivedKind(*Ty) == BTF_KIND_UNKN)
    Ty = cast<DIDerivedType>(Ty)->getBaseType();
  if (!Ty)
    return nullptr;
  BTFType *&Node = Nodes[Ty];
  if (!Node) {
    Node = create(BTF_KIND_UNKN);
    Node->Pending = Ty;
  }
  return Node;
}

BTFType *TypeTranslator::getSized(const DIType *Ty, uint64_t Bytes) {
  return hasSize(Ty) ? get(Ty) : createBytes(Bytes);
}

BTFType *TypeTranslator::getUnsigned(uint64_t Bytes) {
  static constexpr StringLiteral Names[] = {"unsigned char", "unsigned short",
                                            "unsigned int", "unsigned long",
                                            "unsigned __int128"};
  if (!isPowerOf2_64(Bytes) || Log2_64(Bytes) >= std::size(Names))
    return createBytes(Bytes);
  BTFType *&Node = UnsignedTypes[Bytes];
  if (!Node) {
    Node = create(BTF_KIND_INT, Names[Log2_64(Bytes)]);
    Node->Size = Bytes;
  }
  return Node;
}

BTFType *TypeTranslator::getVoidPointer() {
  if (!VoidPointer)
    VoidPointer = create(BTF_KIND_PTR);
  return VoidPointer;
}

BTFType *TypeTranslator::createBytes(uint64_t Bytes) {
  BTFType *Node = create(BTF_KIND_ARRAY);
  defineBytes(*Node, Bytes);
  return Node;
}

BTFType *TypeTranslator::createPrototype(const DISubroutineType &Ty) {
  BTFType *Node = create(BTF_KIND_FUNC_PROTO);
  definePrototype(*Node, Ty);
  return Node;
}

void TypeTranslator::addDeclTags(BTFType &Node, DINodeArray Annotations,
                                 int Component) {
  for (StringRef Tag : getTags(Annotations, "btf_decl_tag"))
    Node.DeclTags.emplace_back(create(BTF_KIND_DECL_TAG, Tag, &Node))->Detail =
        Component;
}

void TypeTranslator::declare(BTFType &Node) {
  const DIType &Ty = *std::exchange(Node.Pending, nullptr);
  Node.Kind = BTF_KIND_FWD;
  Node.Name = Ty.getName();
  Node.KindFlag = Ty.getTag() == DW_TAG_union_type;
}

void TypeTranslator::define(BTFType &Node) {
  if (isNamedRecord(Node.Pending) && Node.Pending->isForwardDecl())
    return declare(Node);

  const DIType &Ty = *std::exchange(Node.Pending, nullptr);
  if (const auto *Basic = dyn_cast<DIBasicType>(&Ty))
    return defineBasic(Node, *Basic);
  if (const auto *Derived = dyn_cast<DIDerivedType>(&Ty))
    return defineDerived(Node, *Derived);
  if (const auto *Prototype = dyn_cast<DISubroutineType>(&Ty))
    return definePrototype(Node, *Prototype);
  if (const auto *Composite = dyn_cast<DICompositeType>(&Ty)) {
    if (isRecord(Ty))
      return defineRecord(Node, *Composite, getSize(&Ty));
    if (Ty.getTag() == DW_TAG_enumeration_type)
      return defineEnum(Node, *Composite);
    if (Ty.getTag() == DW_TAG_array_type)
      return defineArray(Node, *Composite);
  }
  defineBytes(Node, getSize(&Ty));
}

void TypeTranslator::defineBytes(BTFType &Node, uint64_t Bytes) {
  makeArray(Node, getUnsigned(1), std::min<uint64_t>(Bytes, UINT32_MAX));
}

void TypeTranslator::makeArray(BTFType &Node, BTFType *Element,
                               uint64_t Count) {
  if (!IndexType) {
    IndexType = create(BTF_KIND_INT, "__ARRAY_SIZE_TYPE__");
    IndexType->Size = 4;
  }
  Node.Kind = BTF_KIND_ARRAY;
  Node.Target = Element;
  Node.Index = IndexType;
  Node.Size = Count;
}

void TypeTranslator::defineBasic(BTFType &Node, const DIBasicType &Ty) {
  if (getDerivedKind(Ty) == BTF_KIND_PTR) {
    Node.Kind = BTF_KIND_PTR;
    return;
  }

  uint64_t Bytes = getSize(&Ty);
  bool IsFloat = Ty.getEncoding() == DW_ATE_float && Bytes > 1;
  bool IsBool = Ty.getEncoding() == DW_ATE_boolean;
  bool IsInteger = IsBool || is_contained({DW_ATE_signed, DW_ATE_signed_char,
                                           DW_ATE_unsigned,
                                           DW_ATE_unsigned_char, DW_ATE_UTF},
                                          Ty.getEncoding());
  if (!(IsFloat || IsInteger) || !isPowerOf2_64(Bytes) || Bytes > 16)
    return defineBytes(Node, Bytes);

  Node.Kind = IsFloat ? BTF_KIND_FLOAT : BTF_KIND_INT;
  Node.Name = Ty.getName();
  Node.Size = Bytes;
  if (IsBool)
    Node.Detail = INT_BOOL;
  else if (Ty.getSignedness() == DIBasicType::Signedness::Signed)
    Node.Detail = INT_SIGNED;
}

void TypeTranslator::defineDerived(BTFType &Node, const DIDerivedType &Ty) {
  Node.Kind = getDerivedKind(Ty);
  if (Node.Kind == BTF_KIND_UNKN)
    return defineBytes(Node, getSize(&Ty));

  Node.Target = get(Ty.getBaseType());
  if (Node.Kind == BTF_KIND_TYPEDEF) {
    Node.Name = Ty.getName();
    addDeclTags(Node, Ty.getAnnotations());
  } else if (Node.Kind == BTF_KIND_PTR) {
    for (StringRef Tag : getTags(Ty.getAnnotations(), "btf_type_tag"))
      Node.Target = create(BTF_KIND_TYPE_TAG, Tag, Node.Target);
  }
}

void TypeTranslator::defineEnum(BTFType &Node, const DICompositeType &Ty) {
  uint64_t Bytes = getSize(&Ty);
  if (!isPowerOf2_64(Bytes) || Bytes > 8)
    return defineBytes(Node, Bytes);

  const auto *Base =
      dyn_cast_or_null<DIBasicType>(getUnderlyingType(Ty.getBaseType()));
  Node.Kind = Bytes == 8 ? BTF_KIND_ENUM64 : BTF_KIND_ENUM;
  Node.Name = Ty.getName();
  Node.Size = Bytes;
  Node.KindFlag =
      Base && Base->getSignedness() == DIBasicType::Signedness::Signed;

  for (auto [Index, Element] : enumerate(Ty.getElements())) {
    const auto *Enumerator = dyn_cast_or_null<DIEnumerator>(Element);
    if (!Enumerator || Node.Entries.size() == MAX_VLEN)
      continue;
    bool IsSigned = !Enumerator->isUnsigned();
    const APInt &Value = Enumerator->getValue();
    BTFEntry &Entry = Node.Entries.emplace_back();
    Entry.Name = Enumerator->getName();
    Entry.Value = (IsSigned ? Value.sextOrTrunc(64) : Value.zextOrTrunc(64))
                      .getZExtValue();
    Entry.SourceIndex = Index;
    Node.KindFlag |= !Base && IsSigned && Value.isNegative();
  }
}

/// Returns 0 for a length that is flexible or not known until run time.
static uint64_t getLength(const DINode *Dimension) {
  const auto *Range = dyn_cast_or_null<DISubrange>(Dimension);
  const auto *Count =
      Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
  return Count && !Count->isNegative() ? Count->getLimitedValue(UINT32_MAX) : 0;
}

void TypeTranslator::defineArray(BTFType &Node, const DICompositeType &Ty) {
  SmallVector<uint64_t, 2> Lengths =
      to_vector<2>(map_range(Ty.getElements(), getLength));
  uint64_t Bytes = getSize(Ty.getBaseType());
  for (uint64_t Length : Lengths)
    Bytes = SaturatingMultiply(Bytes, Length);
  // The elements of a vector of bool are bits.
  uint64_t Room = getSize(&Ty) ? getSize(&Ty) : UINT32_MAX;
  if (Lengths.empty() || !hasSize(Ty.getBaseType()) || Bytes > Room)
    return defineBytes(Node, getSize(&Ty));

  BTFType *Element = get(Ty.getBaseType());
  for (uint64_t Length : reverse(drop_begin(Lengths))) {
    BTFType *Row = create(BTF_KIND_ARRAY);
    makeArray(*Row, Element, Length);
    Element = Row;
  }
  makeArray(Node, Element, Lengths.front());
}

void TypeTranslator::definePrototype(BTFType &Node,
                                     const DISubroutineType &Ty) {
  Node.Kind = BTF_KIND_FUNC_PROTO;
  auto Types = Ty.getTypeArray();
  // The kernel refuses a result that is `void` by another name.
  if (Types.size() && getUnderlyingType(Types[0]))
    Node.Target = getSized(Types[0]);
  for (unsigned I = 1, E = std::min<unsigned>(Types.size(), MAX_VLEN); I < E;
       ++I) {
    bool IsEllipsis = !Types[I] && I + 1 == E;
    Node.Entries.push_back({"", IsEllipsis ? nullptr : getSized(Types[I])});
  }
}
