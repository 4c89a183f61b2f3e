//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loaded pointer is taken for one that the function may store in that place.
// If it stores none, any variable whose address is out of sight may be meant.
//
//===----------------------------------------------------------------------===//

#include "Recover/HiddenWrites.h"
#include "Analysis/PointerKind.h"
#include "Expand/Queries.h"
#include "Kernel/Symbols.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

static bool hasHiddenAddress(const AllocaInst &Variable) {
  auto Hides = [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return isa<PtrToIntInst>(U.getUser()) ||
           (isa<StoreInst>(U.getUser()) && !U.getOperandNo()) ||
           (Call && Call->isInlineAsm() && !Call->use_empty());
  };
  return any_of(
      findDerived<GetElementPtrInst, PHINode, SelectInst>(&Variable),
      [&](const Value *Address) { return any_of(Address->uses(), Hides); });
}

/// The values of which \p Pointer may be a copy, or none if that is not known.
static SmallVector<const Value *> findOriginals(const Value &Pointer,
                                                PointerKinds &Kinds) {
  if (const auto *Call = dyn_cast<CallBase>(&Pointer);
      Call && Call->isInlineAsm())
    return SmallVector<const Value *>(Call->args());
  const auto *Load = dyn_cast<LoadInst>(&Pointer);
  if (!Load)
    return {};
  const Value *Slot = Load->getPointerOperand(),
              *Holder = getUnderlyingObject(Slot);
  // Only the stack keeps pointers to itself.
  auto MayBeSlot = [&](const Value *Place) {
    const Value *Object = getUnderlyingObject(Place);
    return Kinds.getPossibleKinds(Place).contains(PointerKind::Stack) &&
           (Object == Holder || !isIdentifiedObject(Object) ||
            !isIdentifiedObject(Holder));
  };
  SmallVector<const Value *> Stored;
  for (const Instruction &I : instructions(Load->getFunction())) {
    if (isa<MemTransferInst>(I) && MayBeSlot(I.getOperand(0)))
      return {};
    const auto *Store = dyn_cast<StoreInst>(&I);
    const Value *New = Store ? Store->getValueOperand() : nullptr;
    if (!New || isa<ConstantData>(New))
      continue;
    std::optional<int64_t> Distance =
        Store->getPointerOperand()->getPointerOffsetFrom(Slot,
                                                         I.getDataLayout());
    // A small struct is copied as a number.
    bool IsAddress = New->getType()->isPointerTy() ||
                     (New->getType()->isIntegerTy(64) &&
                      isa<PtrToIntInst, LoadInst, PHINode, SelectInst>(New));
    if (Distance ? Distance == 0
                 : IsAddress && MayBeSlot(Store->getPointerOperand()))
      Stored.push_back(New);
  }
  return Stored;
}

/// Whether the verifier follows \p I into a function, with the stack.
static bool entersCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Call && (getCallbackSignature(*Call) ||
                  (Callee && isWalkedWithCaller(*Callee)));
}

SmallVector<AllocaInst *> bpf::findHiddenWrites(const Loop &L) {
  PointerKinds Kinds;
  SmallSetVector<const Value *, 16> Written;
  bool MayWriteAny = false;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (I.mayWriteToMemory() && !I.isLifetimeStartOrEnd())
        for (Value *Pointer : drop_begin(I.operands(), isa<StoreInst>(I)))
          if (Pointer->getType()->isPointerTy() &&
              isa<Instruction, Argument>(Pointer) &&
              Kinds.getPossibleKinds(Pointer).contains(PointerKind::Stack)) {
            Written.insert(Pointer);
            MayWriteAny |= entersCallee(I);
          }

  SmallPtrSet<const Value *, 16> Reached;
  for (size_t Next = 0; Next != Written.size(); ++Next) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Written[Next], Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects)
      if (Reached.insert(Object).second && !isa<AllocaInst>(Object) &&
          Kinds.getPossibleKinds(Object).contains(PointerKind::Stack)) {
        SmallVector<const Value *> Originals = findOriginals(*Object, Kinds);
        Written.insert_range(Originals);
        MayWriteAny |= Originals.empty();
      }
  }
  return findInstructions<AllocaInst>(
      *L.getHeader()->getParent(), [&](AllocaInst &Variable) {
        return Variable.isStaticAlloca() &&
               (MayWriteAny || Reached.contains(&Variable)) &&
               hasHiddenAddress(Variable);
      });
}
