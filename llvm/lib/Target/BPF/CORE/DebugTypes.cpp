//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loader repeats these computations on BTF and refuses a program whose
// values differ from its own.
//
//===----------------------------------------------------------------------===//

#include "CORE/DebugTypes.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

static bool hasTag(const DIType *Ty, std::initializer_list<dwarf::Tag> Tags) {
  return Ty && is_contained(Tags, Ty->getTag());
}

DIType *bpf::stripQualifiers(DIType *Ty) {
  while (hasTag(Ty, {dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                     dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type}))
    Ty = cast<DIDerivedType>(Ty)->getBaseType();
  return Ty;
}

DIType *bpf::stripQualifiersAndTypedefs(DIType *Ty) {
  for (Ty = stripQualifiers(Ty); hasTag(Ty, {dwarf::DW_TAG_typedef});)
    Ty = stripQualifiers(cast<DIDerivedType>(Ty)->getBaseType());
  return Ty;
}

static uint64_t getLength(const DINode *Dimension) {
  const auto *Range = dyn_cast_or_null<DISubrange>(Dimension);
  auto *Count =
      Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
  return Count && !Count->isNegative() ? Count->getLimitedValue() : 0;
}

TypeShape::TypeShape(DIType *Ty) : Element(stripQualifiersAndTypedefs(Ty)) {
  while (hasTag(Element, {dwarf::DW_TAG_array_type})) {
    auto *Array = cast<DICompositeType>(Element);
    for (const DINode *Dimension : Array->getElements())
      Dimensions.push_back(getLength(Dimension));
    Element = stripQualifiersAndTypedefs(Array->getBaseType());
  }
}

bool TypeShape::hasRecordElements() const {
  return hasTag(Element, {dwarf::DW_TAG_structure_type,
                          dwarf::DW_TAG_union_type, dwarf::DW_TAG_class_type});
}

uint64_t TypeShape::countElements() const { return product_of(Dimensions); }

uint64_t TypeShape::getSizeInBytes() const {
  return Element ? Element->getSizeInBits() / 8 * countElements() : 0;
}

std::optional<bool> TypeShape::isSigned() const {
  if (!Dimensions.empty())
    return std::nullopt;
  DIType *Ty = Element;
  if (hasTag(Ty, {dwarf::DW_TAG_enumeration_type})) {
    Ty = stripQualifiersAndTypedefs(cast<DICompositeType>(Ty)->getBaseType());
    if (!Ty)
      return false;
  }
  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(Ty))
    return Basic->getSignedness() == DIBasicType::Signedness::Signed;
  return std::nullopt;
}

DIType *RecordNames::getNamed(DIType *Ty) {
  if (!Ty->getName().empty())
    return Ty;
  if (!Typedefs) {
    Typedefs.emplace();
    DebugInfoFinder Finder;
    Finder.processModule(M);
    for (DIType *Found : Finder.types())
      if (hasTag(Found, {dwarf::DW_TAG_typedef}))
        Typedefs->try_emplace(
            stripQualifiers(cast<DIDerivedType>(Found)->getBaseType()), Found);
  }
  return Typedefs->lookup_or(Ty, Ty);
}

SmallVector<StringRef, 2> bpf::getTags(DINodeArray Annotations,
                                       StringRef Attribute) {
  SmallVector<StringRef, 2> Tags;
  if (!Annotations)
    return Tags;
  for (const Metadata *Annotation : Annotations->operands()) {
    const auto *Pair = dyn_cast_or_null<MDTuple>(Annotation);
    if (!Pair || Pair->getNumOperands() != 2 ||
        !Pair->getOperand(0).equalsStr(Attribute))
      continue;
    const auto *Tag = dyn_cast_or_null<MDString>(Pair->getOperand(1));
    if (Tag && Tag->getLength())
      Tags.push_back(Tag->getString());
  }
  return Tags;
}

std::optional<DIType *> bpf::getDeclaredPointee(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  const DISubprogram *SP = F.getSubprogram();
  if (!SP || !SP->getType() || !Arg.getType()->isPointerTy())
    return std::nullopt;
  auto Types = SP->getType()->getTypeArray();
  if (Types.size() == F.arg_size() + 1)
    if (auto *Pointer = dyn_cast_or_null<DIDerivedType>(
            stripQualifiersAndTypedefs(Types[Arg.getArgNo() + 1])))
      return stripQualifiersAndTypedefs(Pointer->getBaseType());
  return std::nullopt;
}

SmallVector<const DILocalVariable *> bpf::findParameters(const Function &F,
                                                         unsigned Count) {
  SmallVector<const DILocalVariable *> Parameters(Count);
  const DISubprogram *SP = F.getSubprogram();
  if (!SP)
    return Parameters;
  auto Note = [&](const DILocalVariable *Variable) {
    if (Variable && Variable->getScope() == SP && Variable->isParameter() &&
        Variable->getArg() <= Count)
      Parameters[Variable->getArg() - 1] = Variable;
  };
  for (const auto *Retained : SP->getRetainedNodes())
    Note(dyn_cast_or_null<DILocalVariable>(Retained));
  // Unoptimized code retains nothing; there the body mentions them.
  if (is_contained(Parameters, nullptr))
    for (const Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        Note(Record.getVariable());
  return Parameters;
}
