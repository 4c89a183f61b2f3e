//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a call through a pointer into a choice among direct calls.
//
// Most kernels have no indirect call. The pointer is compared with each
// function that it may point to, and those functions' addresses become small
// numbers, which can be kept in maps and initialisers and whose comparison the
// verifier can predict. A pointer that may come from outside the module is
// still called indirectly.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace llvm::bpf;

/// The first number that stands for a function: above all helpers' numbers.
constexpr uint64_t FirstFunctionNumber = 0x10000;

namespace {
/// Where a function pointer comes from.
struct Origins {
  /// Functions and helpers.
  SmallSetVector<Value *, 4> Targets;
  /// It may be any function of the module whose address is taken.
  bool Untraced = false;
  /// It may be something that the module knows nothing of.
  bool Foreign = false;
};
} // namespace

/// Whether \p V is made by code outside the module.
static bool isForeign(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return !Parameter->getParent()->hasLocalLinkage();
  if (const auto *Variable = dyn_cast<GlobalVariable>(V))
    return Variable->isDeclaration();
  if (isa<LoadInst, IntToPtrInst, ExtractValueInst>(V))
    return isForeign(getUnderlyingObject(cast<User>(V)->getOperand(0)));
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->hasExactDefinition();
}

static Origins traceCallee(Value *Pointer) {
  Origins Result;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert_range(getChoices(Pointer));
  for (unsigned I = 0; I != Seen.size(); ++I) {
    Value *V = Seen[I];
    auto *Parameter = dyn_cast<Argument>(V);
    auto *Call = dyn_cast<CallBase>(V);
    if (isa<Function>(V) || isHelperAddress(V)) {
      Result.Targets.insert(V);
    } else if (isForeign(V)) {
      Result.Foreign = Result.Untraced = true;
    } else if (Parameter && areAllCallsKnown(*Parameter->getParent())) {
      for (CallBase *Caller : getDirectCalls(*Parameter->getParent()))
        Seen.insert_range(
            getChoices(Caller->getArgOperand(Parameter->getArgNo())));
    } else if (Call && Call->getCalledFunction()) {
      for (BasicBlock &Block : *Call->getCalledFunction())
        if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
          Seen.insert_range(getChoices(Return->getReturnValue()));
    } else {
      Result.Untraced = true;
    }
  }
  return Result;
}

/// Adds the helpers whose numbers \p Pointer, a variable, may be given.
static void addStoredHelpers(Value *Pointer, Origins &From) {
  auto AddHelpers = [&](Value *Stored) {
    for (Value *Choice : getChoices(Stored))
      if (isHelperAddress(Choice))
        From.Targets.insert(Choice);
  };
  for (Value *Choice : getChoices(Pointer)) {
    auto *Load = dyn_cast<LoadInst>(Choice);
    if (!Load || !isa<GlobalVariable, AllocaInst>(Load->getPointerOperand()))
      continue;
    Value *Variable = Load->getPointerOperand();
    if (auto *Global = dyn_cast<GlobalVariable>(Variable);
        Global && Global->hasInitializer())
      AddHelpers(Global->getInitializer());
    for (User *U : Variable->users())
      if (auto *Store = dyn_cast<StoreInst>(U))
        AddHelpers(Store->getValueOperand());
  }
}

/// Whether the kernel or the loader may get to see the address of \p F.
static bool needsRealAddress(Function &F) {
  SmallSetVector<Value *, 8> Holders;
  Holders.insert(&F);
  for (unsigned I = 0; I != Holders.size(); ++I)
    for (Use &U : Holders[I]->uses()) {
      User *Next = U.getUser();
      if (auto *Call = dyn_cast<CallBase>(Next)) {
        Function *Callee = Call->getCalledFunction();
        if (Call->isCallee(&U) || Call->isIndirectCall())
          continue;
        if (!Callee || Callee->isDeclaration())
          return true;
        if (U.getOperandNo() < Callee->arg_size())
          Holders.insert(Callee->getArg(U.getOperandNo()));
      } else if (auto *Return = dyn_cast<ReturnInst>(Next)) {
        Holders.insert_range(getDirectCalls(*Return->getFunction()));
      } else if (auto *Variable = dyn_cast<GlobalVariable>(Next)) {
        StringRef Section = Variable->getSection();
        if (Section.contains(".struct_ops") || Section == ".maps" ||
            Section == "llvm.metadata")
          return true;
      } else if (isa<GlobalValue>(Next)) {
        return true;
      } else if (isa<PHINode, SelectInst, CastInst, Constant>(Next)) {
        Holders.insert(Next);
      }
    }
  return F.isDeclaration();
}

static void callDirectly(CallBase &Call, Value *Target) {
  Call.setCalledOperand(Target);
  Call.setMetadata(LLVMContext::MD_callees, nullptr);
}

bool bpf::expandFunctionPointers(Module &M, ExpansionContext &Context) {
  SmallVector<std::pair<CallInst *, Origins>> Calls;
  for (Function &F : M)
    for (CallInst *Call : findInstructions<CallInst>(F, [](CallInst &Call) {
           return Call.isIndirectCall() && !Call.isMustTailCall();
         }))
      Calls.emplace_back(Call, traceCallee(Call->getCalledOperand()));
  if (Calls.empty())
    return false;

  // A call that stays indirect is no reason to give a function a number, but it
  // must know those that have one.
  SmallPtrSet<Value *, 8> Chosen;
  for (auto &[Call, From] : Calls) {
    if (From.Untraced) {
      addStoredHelpers(Call->getCalledOperand(), From);
      for (Function &F : M)
        if (F.getFunctionType() == Call->getFunctionType() &&
            F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true))
          From.Targets.insert(&F);
    }
    if (!From.Foreign)
      Chosen.insert_range(From.Targets);
  }
  SmallVector<Function *> Numbered;
  for (Function &F : M)
    if (Chosen.contains(&F) && !needsRealAddress(F))
      Numbered.push_back(&F);

  SmallSetVector<Function *, 4> Changed;
  for (auto &[Call, From] : Calls) {
    From.Targets.remove_if([&](Value *V) { return !Chosen.contains(V); });
    if (From.Targets.empty())
      continue;
    Value *Last = From.Foreign ? nullptr : From.Targets.pop_back_val();
    for (Value *Target : From.Targets)
      callDirectly(versionCallSite(*Call, Target, nullptr), Target);
    if (Last)
      callDirectly(*Call, Last);
    Changed.insert(Call->getFunction());
  }

  for (auto [Index, F] : enumerate(Numbered)) {
    Constant *Number = ConstantInt::get(Type::getInt64Ty(M.getContext()),
                                        FirstFunctionNumber + Index);
    F->replaceUsesWithIf(ConstantExpr::getIntToPtr(Number, F->getType()),
                         [](Use &U) {
                           auto *Call = dyn_cast<CallBase>(U.getUser());
                           return !Call || !Call->isCallee(&U);
                         });
  }
  for (Function *F : Changed) {
    // Where the pointer has just been chosen, the choice is not made twice.
    Context.run(JumpThreadingPass(), *F);
    Context.simplify(*F);
  }
  return !Changed.empty();
}
