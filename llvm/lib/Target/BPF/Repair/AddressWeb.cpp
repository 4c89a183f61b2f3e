//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each phi and select of the web gets a twin.
//
//===----------------------------------------------------------------------===//

#include "Repair/AddressWeb.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr unsigned MaxWebSize = 96;

AddressWeb::AddressWeb(Value *Address, const DataLayout &DL,
                       function_ref<bool(Value *)> IsLeaf)
    : DL(DL) {
  SmallSetVector<Value *, 8> Members;
  Members.insert(Address);
  for (unsigned Next = 0; Next != Members.size(); ++Next) {
    Value *V = Members[Next];
    if (Members.size() > MaxWebSize) {
      Leaves.clear();
      return;
    }
    if (!isa<GEPOperator, PHINode, SelectInst>(V) || IsLeaf(V)) {
      Leaves.insert(V);
    } else if (auto *GEP = dyn_cast<GEPOperator>(V)) {
      Steps.push_back(GEP);
      IsInBounds &= GEP->isInBounds();
      Members.insert(GEP->getPointerOperand());
    } else {
      auto *Merge = cast<Instruction>(V);
      Merges.push_back(Merge);
      Members.insert_range(getChoiceUses(*Merge));
    }
  }
}

SmallVector<Value *, 4> AddressWeb::findMovedLeaves() const {
  SmallSetVector<Value *, 8> Moved;
  for (GEPOperator *Step : Steps)
    Moved.insert(Step->getPointerOperand());
  for (unsigned Next = 0; Next != Moved.size(); ++Next)
    if (is_contained(Merges, Moved[Next]))
      Moved.insert_range(getChoiceUses(*cast<Instruction>(Moved[Next])));
  return filter_to_vector<4>(Leaves,
                             [&](Value *V) { return Moved.contains(V); });
}

/// Without \p OfLeaf it builds offsets.
Value *AddressWeb::build(Value *V, Type *Ty,
                         function_ref<Value *(Value *)> OfLeaf,
                         DenseMap<Value *, Value *> &Done) {
  if (Leaves.contains(V))
    return OfLeaf ? OfLeaf(V) : Constant::getNullValue(Ty);
  if (Value *Twin = Done.lookup(V))
    return Twin;
  auto Build = [&](Value *Operand) { return build(Operand, Ty, OfLeaf, Done); };
  auto *GEP = dyn_cast<GEPOperator>(V);
  if (GEP && OfLeaf)
    return Build(GEP->getPointerOperand());

  if (auto *Phi = dyn_cast<PHINode>(V)) {
    PHINode *Twin = IRBuilder<>(Phi).CreatePHI(Ty, Phi->getNumIncomingValues());
    Done[V] = Built.emplace_back(Twin);
    for (Use &U : Phi->incoming_values())
      Twin->addIncoming(Build(U), Phi->getIncomingBlock(U));
    return Twin;
  }
  IRBuilder<> Builder(V->getContext());
  if (auto *I = dyn_cast<Instruction>(V))
    Builder.SetInsertPoint(I);
  Value *Twin;
  if (auto *Select = dyn_cast<SelectInst>(V)) {
    Value *IfTrue = Build(Select->getTrueValue());
    Twin = Builder.CreateSelect(Select->getCondition(), IfTrue,
                                Build(Select->getFalseValue()));
  } else {
    Value *Inner = Build(GEP->getPointerOperand());
    Twin = emitGEPOffset(&Builder, DL, GEP);
    if (Inner != Constant::getNullValue(Ty))
      Twin = Builder.CreateAdd(Inner, Twin, "", false, GEP->isInBounds());
  }
  Built.push_back(Twin);
  // Going round a cycle may have built it already.
  return Done.try_emplace(V, Twin).first->second;
}

Value *AddressWeb::buildOffset(Value *V) {
  Type *Ty = DL.getIndexType(V->getType());
  return Steps.empty() ? Constant::getNullValue(Ty)
                       : build(V, Ty, nullptr, Offsets);
}

Value *AddressWeb::buildChoice(Value *V,
                               function_ref<Value *(Value *)> OfLeaf) {
  DenseMap<Value *, Value *> Done;
  return build(V, OfLeaf(Leaves.front())->getType(), OfLeaf, Done);
}
