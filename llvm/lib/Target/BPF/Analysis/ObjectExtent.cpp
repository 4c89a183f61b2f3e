//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The size of a map's value is found where the loader finds it: in the type of
// the map's definition.
//
//===----------------------------------------------------------------------===//

#include "Analysis/ObjectExtent.h"
#include "Analysis/Helpers.h"
#include "Kernel/Maps.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr unsigned MaxValuesVisited = 32;

/// Strips typedefs and qualifiers.
static const DIType *getUnderlyingType(const DIType *Ty) {
  while (auto *Derived = dyn_cast_or_null<DIDerivedType>(Ty)) {
    if (Derived->getTag() == dwarf::DW_TAG_pointer_type)
      break;
    Ty = Derived->getBaseType();
  }
  return Ty;
}

/// What the member \p Name of a map's definition points to, or its elements do.
static const DIType *getProperty(const DIType *Definition, StringRef Name) {
  const auto *Members = dyn_cast_or_null<DICompositeType>(Definition);
  if (!Members)
    return nullptr;
  for (const DINode *Element : Members->getElements()) {
    const auto *Member = dyn_cast<DIDerivedType>(Element);
    if (!Member || Member->getName() != Name)
      continue;
    const DIType *Ty = getUnderlyingType(Member->getBaseType());
    if (const auto *Array = dyn_cast_or_null<DICompositeType>(Ty))
      Ty = getUnderlyingType(Array->getBaseType());
    if (const auto *Pointer = dyn_cast_or_null<DIDerivedType>(Ty))
      return getUnderlyingType(Pointer->getBaseType());
  }
  return nullptr;
}

/// The type that defines \p Map, which may have been looked up in a map.
static const DIType *getMapDefinition(const Value *Map) {
  if (const auto *Call = dyn_cast<CallBase>(Map);
      Call && getHelperNumber(*Call) == MapLookup && !Call->arg_empty())
    return getProperty(getMapDefinition(Call->getArgOperand(0)), "values");
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  if (auto *GV = dyn_cast<GlobalVariable>(Map))
    GV->getDebugInfo(Descriptions);
  return Descriptions.empty()
             ? nullptr
             : getUnderlyingType(
                   Descriptions.front()->getVariable()->getType());
}

uint64_t bpf::getMapPartSize(const Value *Map, StringRef Part) {
  const DIType *Definition = getMapDefinition(Map);
  if (const DIType *Value = getProperty(Definition, Part))
    return Value->getSizeInBits() / 8;
  return getMapNumber(Map, (Part + "_size").str());
}

uint64_t bpf::getMapNumber(const Value *Map, StringRef Name) {
  // It is written as the length of an array of int.
  const DIType *Number = getProperty(getMapDefinition(Map), Name);
  return Number ? Number->getSizeInBits() / 32 : 0;
}

bool bpf::mayHoldSockets(const Value *Map) {
  SmallVector<const Value *> Maps;
  findOrigins(Map, Maps);
  return any_of(Maps, [](const Value *One) {
    return holdsSockets(MapType(getMapNumber(One, "type")));
  });
}

/// Returns zero if it is unknown.
static uint64_t getSizeOfObject(const Value *Object, const DataLayout &DL) {
  auto *Call = dyn_cast<CallBase>(Object);
  if (!Call) {
    uint64_t Size;
    return getObjectSize(Object, Size, DL, nullptr) ? Size : 0;
  }
  std::optional<unsigned> Number = getHelperNumber(*Call);
  if (!Number || Call->arg_size() < 2)
    return 0;
  if (*Number == RingbufReserve || *Number == DynptrData) {
    unsigned Index = *Number == DynptrData ? Call->arg_size() - 1 : 1;
    auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(Index));
    return Size ? Size->getLimitedValue() : 0;
  }
  return getHelperResult(*Call)->Kinds.getKind() == PointerKind::MapValue
             ? getMapPartSize(Call->getArgOperand(0), "value")
             : 0;
}

std::optional<ObjectExtent> bpf::getObjectExtent(const Value *Pointer,
                                                 const DataLayout &DL) {
  std::optional<ObjectExtent> Least;
  SmallVector<std::pair<const Value *, int64_t>> Worklist{{Pointer, 0}};
  SmallDenseSet<std::pair<const Value *, int64_t>> Visited;
  while (!Worklist.empty()) {
    auto [V, Outer] = Worklist.pop_back_val();
    APInt Inner(DL.getIndexTypeSizeInBits(V->getType()), 0);
    V = V->stripAndAccumulateConstantOffsets(DL, Inner, true);
    if (!Inner.isSignedIntN(32) || Visited.size() > MaxValuesVisited)
      return std::nullopt;
    int64_t Offset = Outer + Inner.getSExtValue();
    if (isa<ConstantData>(V) || !Visited.insert({V, Offset}).second)
      continue;

    SmallVector<const Value *> Sources;
    if (auto *Phi = dyn_cast<PHINode>(V))
      append_range(Sources, Phi->operand_values());
    else if (auto *Select = dyn_cast<SelectInst>(V))
      Sources = {Select->getTrueValue(), Select->getFalseValue()};
    else if (auto *Arg = dyn_cast<Argument>(V))
      findPassedValues(*Arg, Sources);
    for (const Value *Source : Sources)
      Worklist.emplace_back(Source, Offset);
    if (!Sources.empty())
      continue;

    uint64_t Size = getSizeOfObject(V, DL);
    if (!Size || !isUInt<31>(Size))
      return std::nullopt;
    ObjectExtent Extent{Offset, int64_t(Size) - Offset};
    Least = Least ? ObjectExtent{std::min(Least->Before, Extent.Before),
                                 std::min(Least->After, Extent.After)}
                  : Extent;
  }
  return Least;
}
