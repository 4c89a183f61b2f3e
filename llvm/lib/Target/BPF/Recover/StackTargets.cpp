//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the variables of a function to which each of its values may point.
//
//===----------------------------------------------------------------------===//

#include "Recover/StackTargets.h"
#include "Expand/Queries.h"
#include "Kernel/Symbols.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

using Targets = StackTargets::Targets;

/// Returns whether \p To has changed.
static bool merge(Targets &To, const Targets &More) {
  bool Changed = false;
  for (auto [Variable, At] : More) {
    auto [It, IsNew] = To.try_emplace(Variable, At);
    bool Differs = It->second && It->second != At;
    if (Differs)
      It->second.reset();
    Changed |= IsNew || Differs;
  }
  return Changed;
}

static Targets shift(Targets Addresses, StackTargets::Offset Distance) {
  for (auto &[Variable, At] : Addresses)
    At = At && Distance ? StackTargets::Offset(*At + *Distance) : std::nullopt;
  return Addresses;
}

/// Whether \p I runs code that can load and store addresses on the stack.
static bool runsUnseenCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(I))
    return false;
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return StringRef(Assembly->getAsmString()).contains('*');
  const Function *Callee = Call->getCalledFunction();
  return getCallbackSignature(*Call) || (Callee && isWalkedWithCaller(*Callee));
}

StackTargets::StackTargets(const Function &F) {
  do {
    HasGrown = false;
    for (const Instruction &I : instructions(F))
      if (Targets Found = evaluate(I);
          !Found.empty() && !I.getType()->isVoidTy() &&
          I.getDataLayout().getTypeStoreSize(I.getType()) >=
              I.getDataLayout().getPointerSize())
        HasGrown |= merge(Values[&I], Found);
  } while (HasGrown);
}

Targets StackTargets::getOperandTargets(const Instruction &I) const {
  Targets All;
  for (const Value *Operand : I.operand_values())
    merge(All, get(Operand));
  return All;
}

Targets StackTargets::load(const Targets &From) const {
  Targets Loaded;
  for (auto [Variable, At] : From)
    if (auto It = Contents.find(Variable); It != Contents.end())
      for (const auto &[Place, Held] : It->second)
        if (!At || !Place || At == Place)
          merge(Loaded, Held);
  return Loaded;
}

void StackTargets::store(const Targets &To, const Targets &Stored) {
  for (auto [Variable, At] : To)
    HasGrown |= merge(Contents[Variable][At], Stored);
}

Targets StackTargets::getReachable(const Instruction &I) const {
  Targets Reached = shift(getOperandTargets(I), std::nullopt);
  while (merge(Reached, shift(load(Reached), std::nullopt)))
    continue;
  return Reached;
}

Targets StackTargets::evaluate(const Instruction &I) {
  // A vector or a struct has its addresses anywhere.
  auto Accessed = [&] {
    Targets Place = get(getLoadStorePointerOperand(&I));
    return getLoadStoreType(&I)->isIntOrPtrTy() ? Place
                                                : shift(Place, std::nullopt);
  };
  Targets Result;
  if (const auto *Variable = dyn_cast<AllocaInst>(&I)) {
    Result[Variable] = 0;
  } else if (isa<LoadInst>(I)) {
    Result = load(Accessed());
  } else if (isa<StoreInst>(I)) {
    store(Accessed(), get(I.getOperand(0)));
  } else if (isa<MemTransferInst>(I)) {
    store(shift(get(I.getOperand(0)), std::nullopt),
          load(shift(get(I.getOperand(1)), std::nullopt)));
  } else if (runsUnseenCode(I)) {
    Result = getReachable(I);
    store(Result, Result);
  } else if (isa<GetElementPtrInst>(I)) {
    // Either term may be the address, unless one is plainly in an object.
    const Value *Base = I.getOperand(0);
    Result = shift(isIdentifiedObject(getUnderlyingObject(Base))
                       ? get(Base)
                       : getOperandTargets(I),
                   I.getPointerOffsetFrom(Base, I.getDataLayout()));
  } else if (isa<CastInst, PHINode, SelectInst, FreezeInst>(I)) {
    Result = getOperandTargets(I);
  } else if (const auto *Call = dyn_cast<CallBase>(&I);
             !Call || Call->isInlineAsm() || isa<IntrinsicInst>(Call)) {
    Result = shift(getOperandTargets(I), std::nullopt);
  }
  return Result;
}

Targets StackTargets::getWritten(const Instruction &I) const {
  if (!I.mayWriteToMemory() || I.isLifetimeStartOrEnd())
    return {};
  if (isa<StoreInst>(I))
    return get(getLoadStorePointerOperand(&I));
  return runsUnseenCode(I) ? getReachable(I) : getOperandTargets(I);
}
