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

static uint64_t getMapValueSize(const Value *Map) {
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  if (auto *GV = dyn_cast<GlobalVariable>(Map))
    GV->getDebugInfo(Descriptions);
  if (Descriptions.empty())
    return 0;
  auto *Definition = dyn_cast_or_null<DICompositeType>(
      getUnderlyingType(Descriptions.front()->getVariable()->getType()));
  if (!Definition)
    return 0;
  for (const DINode *Element : Definition->getElements()) {
    auto *Member = dyn_cast<DIDerivedType>(Element);
    auto *Pointer = dyn_cast_or_null<DIDerivedType>(
        Member ? getUnderlyingType(Member->getBaseType()) : nullptr);
    const DIType *Pointee =
        Pointer ? getUnderlyingType(Pointer->getBaseType()) : nullptr;
    if (Pointee && Member->getName() == "value")
      return Pointee->getSizeInBits() / 8;
    // A number is written as the length of an array of int.
    if (Pointee && Member->getName() == "value_size")
      return Pointee->getSizeInBits() / 32;
  }
  return 0;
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
             ? getMapValueSize(Call->getArgOperand(0))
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
