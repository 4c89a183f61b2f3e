//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each search is of limited length, and may miss a use.
//
//===----------------------------------------------------------------------===//

#include "Analysis/BoundUses.h"
#include "Analysis/Helpers.h"
#include "Kernel/HelperSignatures.h"
#include "Kernel/Symbols.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

const Argument *bpf::getParameter(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() &&
                 U.getOperandNo() < Callee->arg_size()
             ? Callee->getArg(U.getOperandNo())
             : nullptr;
}

/// The same, or the parameter in which a callback gets its context.
static const Argument *getReceiverOfPointer(const Use &U) {
  auto Signature = getCallbackSignature(getHelper(U.getUser()));
  if (!Signature || Signature->Context != U.getOperandNo())
    return getParameter(U);
  const auto *Callback =
      dyn_cast<Function>(U.getUser()->getOperand(Signature->Callback));
  return Callback && Signature->ContextParameter < Callback->arg_size()
             ? Callback->getArg(Signature->ContextParameter)
             : nullptr;
}

/// The loads that read the place of \p Store, if that is in a variable.
static SmallVector<const Value *, 2> findReloads(const StoreInst &Store) {
  constexpr unsigned MostUses = 128;
  const DataLayout &DL = Store.getDataLayout();
  int64_t Offset = 0;
  const Value *Variable =
      GetPointerBaseWithConstantOffset(Store.getPointerOperand(), Offset, DL);
  if (!isa<AllocaInst>(Variable))
    return {};
  SmallVector<const Value *, 2> Loads;
  // Pointers, each with how far it lies before the place.
  SmallVector<std::pair<const Value *, int64_t>> Pending = {{Variable, Offset}};
  for (unsigned Seen = 0; !Pending.empty();) {
    auto [Pointer, Before] = Pending.pop_back_val();
    for (const Use &U : Pointer->uses()) {
      const User *Next = U.getUser();
      if (++Seen == MostUses)
        return Loads;
      if (isa<LoadInst>(Next) && !Before && Next->getType()->isIntegerTy())
        Loads.push_back(Next);
      else if (const Argument *Parameter = getReceiverOfPointer(U))
        Pending.emplace_back(Parameter, Before);
      else if (APInt Step(64, 0);
               isa<GEPOperator>(Next) &&
               cast<GEPOperator>(Next)->accumulateConstantOffset(DL, Step) &&
               Step.isSignedIntN(32))
        Pending.emplace_back(Next, Before - Step.getSExtValue());
    }
  }
  return Loads;
}

SmallVector<const Value *, 2> bpf::findReceivers(const Use &U) {
  const auto *I = dyn_cast<Instruction>(U.getUser());
  if (!I || !U->getType()->isIntegerTy())
    return {};
  if (const auto *Store = dyn_cast<StoreInst>(I))
    return findReloads(*Store);
  if (const Argument *Parameter = getParameter(U))
    return {Parameter};
  SmallVector<const Value *, 2> Results;
  if (const auto *Call = dyn_cast<CallBase>(I);
      Call && Call->isInlineAsm() && Call->getType() == U->getType() &&
      cast<InlineAsm>(Call->getCalledOperand())->getAsmString().empty())
    Results.push_back(Call);
  if (isa<ReturnInst>(I) && isWalkedWithCaller(*I->getFunction()))
    for (const Use &Mention : I->getFunction()->uses())
      if (const auto *Call = dyn_cast<CallBase>(Mention.getUser());
          Call && Call->isCallee(&Mention))
        Results.push_back(Call);
  return Results;
}

bool bpf::needsBounds(const Value &Number) {
  constexpr size_t MostVisited = 32;
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(&Number);
  for (size_t Next = 0; Next != Reached.size() && Next < MostVisited; ++Next)
    for (const Use &U : Reached[Next]->uses()) {
      const User *I = U.getUser();
      const auto *Call = dyn_cast<CallBase>(I);
      if (isa<GetElementPtrInst>(I) ||
          (isa<ReturnInst>(I) &&
           mayHaveResultRange(*cast<Instruction>(I)->getFunction())) ||
          (Call && any_of(getSizeArguments(*Call), [&](SizeArgument Size) {
             return Size.Index == U.getOperandNo();
           })))
        return true;
      Reached.insert_range(findReceivers(U));
      if (isa<BinaryOperator, CastInst, PHINode, SelectInst, IntrinsicInst>(
              I) &&
          !match(I, m_And(m_Value(), m_ConstantInt())))
        Reached.insert(I);
    }
  return false;
}
