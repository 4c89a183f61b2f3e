//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses the functions that stay out of line. Size is counted for each program
// apart, since the loader gives each its own copy of what it calls.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ShareFunctions.h"
#include "Expand/CallDepths.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Optimize/CallLosses.h"
#include "Optimize/Demands.h"
#include "Optimize/HoldLoops.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-share-functions"
ALWAYS_ENABLED_STATISTIC(NumKept, "Calls that stay out of line");

int bpf::getCodeSize(const BasicBlock &BB, const TargetTransformInfo &Costs) {
  int Size = 0;
  for (const Instruction &I : BB)
    Size += Costs.getInstructionCost(&I, TargetTransformInfo::TCK_CodeSize)
                .getValue();
  return Size;
}

static bool mustBeInlined(const Function &F, StringRef CPU) {
  // A loop may be meant to be unrolled, by a count that the caller gives.
  return (hasUnheldLoop(F) && !kernelHas(Capability::BoundedLoops, CPU)) ||
         !hasPlainSignature(F) || needsCallers(F);
}

namespace {
class Sharer {
public:
  Sharer(Module &M, StringRef CPU, FunctionAnalysisManager &FAM)
      : CPU(CPU), FAM(FAM), Order(sortCalleesFirst(M)), Depths(CPU) {}
  /// Each returns the functions into which it has inlined something.
  FunctionSet inlineWhatMust();
  FunctionSet inlineWhatPays();

private:
  void findPrograms();
  void inlineCall(CallBase &Call);
  SmallVector<Function *> getHeld() const;
  void eraseIfUnused(Function &F);
  void decide(Function &F);

  StringRef CPU;
  FunctionAnalysisManager &FAM;
  /// Callees first.
  SmallVector<Function *> Order;
  /// For each function, the roots of the call graph that lead to it.
  DenseMap<Function *, FunctionSet> Programs;
  DenseMap<Function *, Demands::Set> DemandsOfPrograms;
  CallDepths Depths;
  FunctionSet Changed;
};
} // namespace

void Sharer::inlineCall(CallBase &Call) {
  Function *Caller = Call.getCaller();
  InlineFunctionInfo Info;
  InlineFunction(Call, Info, /*MergeAttributes=*/true);
  FAM.invalidate(*Caller, PreservedAnalyses::none());
  Changed.insert(Caller);
  // These now show what the caller passes.
  for (CallBase *Inner : Info.InlinedCallSites)
    if (const Function *Callee = Inner->getCalledFunction();
        Callee && Callee->hasFnAttribute(HeldFunction) && needsInlining(*Inner))
      inlineCall(*Inner);
}

void Sharer::findPrograms() {
  Demands Inlined;
  for (Function *Root : Order) {
    if (Root->hasFnAttribute(HeldFunction) ||
        (!Root->hasSection() && any_of(Root->users(), IsaPred<CallBase>) &&
         !Root->hasAddressTaken()))
      continue;
    for (Function *Part : findParts(*Root))
      Programs[Part].insert(Root);
    DemandsOfPrograms[Root] = Inlined.of(*Root);
  }
}

void Sharer::decide(Function &F) {
  // Besides its arguments, a call takes slots to keep the caller's values; a
  // function takes some to save its arguments and to return.
  constexpr int CostOfCall = 3, CostOfFunction = 6;
  TargetTransformInfo &Costs = FAM.getResult<TargetIRAnalysis>(F);
  int Size = 0;
  for (BasicBlock &BB : F)
    Size += getCodeSize(BB, Costs);
  // What each program saves if all its calls stay.
  SmallVector<CallBase *> Calls = getDirectCalls(F);
  SmallDenseMap<Function *, int> Savings;
  for (CallBase *Call : Calls) {
    int Growth = Size - Call->arg_size() - 1;
    if (any_of(Call->args(), IsaPred<ConstantInt, ConstantPointerNull>))
      Growth =
          std::min(Growth, getInliningCostEstimate(
                               *Call, Costs,
                               [&](Function &F) -> AssumptionCache & {
                                 return FAM.getResult<AssumptionAnalysis>(F);
                               }).value_or(INT_MAX) /
                               InlineConstants::getInstrCost());
    for (Function *Root : Programs[Call->getCaller()])
      Savings.try_emplace(Root, -Size - CostOfFunction).first->second +=
          Growth - CostOfCall;
  }
  Demands::Set Own = Demands().of(F);
  auto WouldDemandMore = [&](Function *Root) {
    return !set_is_subset(Own, DemandsOfPrograms[Root]);
  };
  FunctionSet Keepers;
  for (CallBase *Call : Calls) {
    const FunctionSet &Roots = Programs[Call->getCaller()];
    int Saving = 0;
    for (Function *Root : Roots)
      Saving += Savings[Root];
    if (Saving <= 0 || any_of(Roots, WouldDemandMore)) {
      inlineCall(*Call);
      continue;
    }
    noteRewrite(NumKept, *Call);
    Keepers.insert_range(Roots);
  }
  Programs[&F] = std::move(Keepers);
}

SmallVector<Function *> Sharer::getHeld() const {
  return filter_to_vector(
      Order, [](Function *F) { return F->hasFnAttribute(HeldFunction); });
}

void Sharer::eraseIfUnused(Function &F) {
  if (!F.use_empty())
    return;
  Changed.remove(&F);
  erase(Order, &F);
  FAM.clear(F, F.getName());
  F.eraseFromParent();
}

FunctionSet Sharer::inlineWhatMust() {
  for (Function *F : getHeld()) {
    bool Always = mustBeInlined(*F, CPU);
    for (CallBase *Call : getDirectCalls(*F))
      if (Always || needsInlining(*Call))
        inlineCall(*Call);
    eraseIfUnused(*F);
  }
  return Changed;
}

FunctionSet Sharer::inlineWhatPays() {
  inlineWhatMust();
  SmallVector<Function *> Candidates = getHeld();
  findPrograms();
  for (Function *Held : reverse(Candidates)) {
    for (CallBase *Call : getDirectCalls(*Held))
      if (!Depths.isAtOneDepth(*Call->getFunction()))
        inlineCall(*Call);
    bool HasChanged = Changed.contains(Held);
    for (Function *F : Depths.split(*Held)) {
      if (HasChanged)
        Changed.insert(F);
      decide(*F);
      F->removeFnAttr(Attribute::NoInline);
      F->removeFnAttr(Attribute::NoMerge);
      F->removeFnAttr(HeldFunction);
      eraseIfUnused(*F);
    }
  }
  return Changed;
}

PreservedAnalyses ShareFunctionsPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  if (none_of(M, std::mem_fn(&Function::hasOptSize)))
    return PreservedAnalyses::all();
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  auto Tidy = [&](ArrayRef<Function *> Changed) {
    for (Function *F : Changed) {
      FAM.invalidate(*F, PreservedAnalyses::none());
      FAM.invalidate(*F, Simplify.run(*F, FAM));
    }
  };
  // Unrolling multiplies calls, so it comes before they are counted. Which
  // loops a program has shows once they have met their callers' constants.
  if (any_of(M, hasHeldLoop)) {
    Tidy(Sharer(M, CPU, FAM).inlineWhatMust().getArrayRef());
    Tidy(releaseFirstLoops(M, CPU, FAM).getArrayRef());
    Tidy(releaseUnfitLoops(M, CPU, /*MayCall=*/true, FAM).getArrayRef());
  }
  Tidy(Sharer(M, CPU, FAM).inlineWhatPays().getArrayRef());
  Tidy(releaseUnfitLoops(M, CPU, /*MayCall=*/false, FAM).getArrayRef());
  return PreservedAnalyses::none();
}
