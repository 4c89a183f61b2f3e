//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Holds back the pragmas that unroll loops, and gives them back.
//
//===----------------------------------------------------------------------===//

#include "Optimize/HoldLoops.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Optimize/CallLosses.h"
#include "Optimize/MixedKinds.h"
#include "Optimize/ShareFunctions.h"
#include "Optimize/ShareRounds.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;
using namespace llvm::bpf;

static void replaceOption(Loop &L, StringRef OldPrefix, StringRef New) {
  LLVMContext &Ctx = L.getHeader()->getContext();
  L.setLoopID(makePostTransformationMetadata(
      Ctx, L.getLoopID(), OldPrefix,
      MDNode::get(Ctx, MDString::get(Ctx, New))));
}

void bpf::holdLoops(const LoopInfo &Loops) {
  for (Loop *L : Loops.getLoopsInPreorder())
    if (getBooleanLoopAttribute(L, "llvm.loop.unroll.enable") ||
        getBooleanLoopAttribute(L, "llvm.loop.unroll.full"))
      replaceOption(*L, "llvm.loop.unroll.", HeldLoop);
}

static bool isHeld(const Loop *L) {
  return getBooleanLoopAttribute(L, HeldLoop);
}

static bool closesHeldLoop(const BasicBlock &Latch) {
  return hasLoopOption(Latch, HeldLoop);
}

bool bpf::hasHeldLoop(const Function &F) { return any_of(F, closesHeldLoop); }

bool bpf::hasUnheldLoop(const Function &F) {
  return !all_of(findLatches(F), [](auto *BB) { return closesHeldLoop(*BB); });
}

/// The blocks that all rounds of \p L go through, at most.
static uint64_t countBlocks(const Loop &L, ScalarEvolution &Counts) {
  uint64_t Blocks = L.getNumBlocks();
  for (const Loop *Inner : L)
    Blocks = SaturatingAdd(Blocks, countBlocks(*Inner, Counts));
  return SaturatingMultiply<uint64_t>(Blocks,
                                      Counts.getSmallConstantMaxTripCount(&L));
}

/// Whether \p I is a pointer whose kind changes from round to round.
static bool changesKind(const Instruction &I, PointerKinds &Kinds) {
  return isa<PHINode, SelectInst, LoadInst>(I) && I.getType()->isPointerTy() &&
         mixesKinds(&I, &I, Kinds) && isDereferenced(I);
}

static bool needsConstantCounter(const Loop &L) {
  PointerKinds Kinds;
  auto NeedsConstant = [&](const Instruction &I) {
    const auto *Element = dyn_cast<GetElementPtrInst>(&I);
    bool Varies = Element ? !Element->hasAllConstantIndices() &&
                                !isRelocatedAddress(Element)
                          : isa<PHINode>(I) && I.getType()->isPointerTy();
    return needsCaller(I) || changesKind(I, Kinds) ||
           (Varies && Kinds.mayNeedFixedOffset(&I));
  };
  return any_of(L.blocks(),
                [&](BasicBlock *BB) { return any_of(*BB, NeedsConstant); });
}

/// The verifier makes few checkpoints in a loop, so its work grows faster than
/// the rounds.
static bool isLong(const Loop &L, ScalarEvolution &Counts) {
  constexpr uint64_t MostBlocks = 500;
  return countBlocks(L, Counts) > MostBlocks;
}

/// Has the held loops of \p F that are \p Wanted unrolled, or makes calls of
/// their rounds.
static void release(Function &F, bool MayCall, FunctionAnalysisManager &FAM,
                    function_ref<bool(const Loop &)> Wanted,
                    FunctionSet &Changed) {
  while (hasHeldLoop(F)) {
    auto Loops = FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder();
    auto Innermost = find_if(reverse(Loops),
                             [&](Loop *L) { return isHeld(L) && Wanted(*L); });
    if (Innermost == Loops.rend())
      return;
    Loop &L = **Innermost;
    replaceOption(L, HeldLoop, "llvm.loop.unroll.enable");
    Changed.insert(&F);
    if (MayCall && !needsConstantCounter(L))
      if (Function *Round = shareRounds(L, FAM))
        Changed.insert(Round);
  }
}

FunctionSet bpf::releaseUnfitLoops(Module &M, StringRef CPU, bool MayCall,
                                   FunctionAnalysisManager &FAM) {
  FunctionSet WithoutCalls = findWithoutCalls(M, CPU), Released;
  for (Function &F : M)
    release(
        F, MayCall && !WithoutCalls.contains(&F), FAM,
        [&](const Loop &L) {
          return isLong(L, FAM.getResult<ScalarEvolutionAnalysis>(F)) ||
                 needsConstantCounter(L);
        },
        Released);
  return Released;
}

/// Gives the programs without loops their own copies of what leads to one.
static void separate(const LoopUsers &Users) {
  SmallDenseMap<Function *, Function *> Copies;
  SmallVector<Function *> Callers;
  for (Function *F : Users.MustNotLoop)
    if (!Users.MayLoop.contains(F))
      Callers.push_back(F);
    else if (areAllCallsKnown(*F) && !F->hasSection() &&
             any_of(findParts(*F),
                    [](Function *Part) { return hasHeldLoop(*Part); }))
      Callers.push_back(Copies[F] = copyFunction(*F));
  for (Function *Caller : Callers)
    for (CallBase *Call : getCallsIn(*Caller))
      if (Function *Copy = Copies.lookup(Call->getCalledFunction()))
        Call->setCalledFunction(Copy);
}

FunctionSet bpf::releaseFirstLoops(Module &M, StringRef CPU,
                                   FunctionAnalysisManager &FAM) {
  separate(LoopUsers(M, CPU));
  FunctionSet WithoutCalls = findWithoutCalls(M, CPU), Released;
  for (Function *F : LoopUsers(M, CPU).MustNotLoop)
    release(
        *F, !WithoutCalls.contains(F), FAM, [](const Loop &) { return true; },
        Released);
  return Released;
}
