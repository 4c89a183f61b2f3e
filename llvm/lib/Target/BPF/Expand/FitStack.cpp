//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes a chain of calls fit the kernel's limits on stack and depth.
//
// The limit holds for all frames of a chain together. Where they come near it,
// variables that are never in use together share their place. A static function
// is inlined if that lets it use room which its caller is not using during the
// call, or if the chain is too deep. A chain that cannot be saved is left
// alone.
//
//===----------------------------------------------------------------------===//

#include "Expand/Chains.h"
#include "Expand/Expansions.h"
#include "Expand/FramePlan.h"
#include "Expand/Queries.h"
#include "Kernel/Limits.h"
#include "Support/Options.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::bpf;

/// Spills are not known yet. Sharing costs nothing, so it assumes many for the
/// chain; inlining costs code, so it assumes few for each frame.
constexpr uint64_t SpillsForSharing = 96, SpillsForInlining = 16;
constexpr unsigned MaxInlinings = 256;

namespace {
class StackFitter {
public:
  StackFitter(Module &M, ExpansionContext &Context) : M(M), Context(Context) {}
  bool run();

private:
  using Edge = std::pair<Function *, Function *>;

  uint64_t getSizeAsItIs(Function &F) const;
  SmallSetVector<Function *, 8>
  findCrowded(function_ref<uint64_t(Function &)> GetSize) const;
  const FramePlan &getPlan(Function &F);
  std::optional<Edge> findEdgeThatSavesDepth();
  std::optional<Edge> findEdgeThatSavesStack();
  bool inlineWhile(std::optional<Edge> (StackFitter::*FindEdge)());

  Module &M;
  ExpansionContext &Context;
  DenseMap<Function *, std::unique_ptr<FramePlan>> Plans;
  SmallSetVector<Function *, 8> Crowded;
};
} // namespace

static uint64_t roundFrame(uint64_t Size) {
  return alignTo(Size + SpillsForInlining, FrameGranule);
}

/// The calls from \p Caller to \p Callee, if all of them may be inlined.
static SmallVector<CallBase *> getInlinableCalls(Function &Caller,
                                                 Function &Callee) {
  auto Calls = findInstructions<CallBase>(Caller, [&](CallBase &Call) {
    return Call.getCalledFunction() == &Callee;
  });
  // The verifier checks a global function on its own, and freplace needs it.
  if (!Callee.hasLocalLinkage() ||
      !all_of(make_pointee_range(Calls), canInline))
    Calls.clear();
  return Calls;
}

uint64_t StackFitter::getSizeAsItIs(Function &F) const {
  return Context.isOptimized(F)
             ? FramePlan(F, FramePlan::Lifetime::Scope).getSize()
             : FramePlan::getUnsharedSize(F);
}

SmallSetVector<Function *, 8>
StackFitter::findCrowded(function_ref<uint64_t(Function &)> GetSize) const {
  Chains Sizes(M, [&](Function &F) { return roundFrame(GetSize(F)); });
  SmallSetVector<Function *, 8> Found;
  for (Function &F : M)
    if (!F.isDeclaration() &&
        Sizes.getWeightThrough(F) + SpillsForSharing > getStackLimit())
      Found.insert(&F);
  return Found;
}

const FramePlan &StackFitter::getPlan(Function &F) {
  std::unique_ptr<FramePlan> &Plan = Plans[&F];
  if (!Plan)
    Plan = std::make_unique<FramePlan>(F, FramePlan::Lifetime::Uses);
  return *Plan;
}

std::optional<StackFitter::Edge> StackFitter::findEdgeThatSavesDepth() {
  Chains Depths(M, [](Function &) { return 1; });
  for (Function &Root : M) {
    if (Root.isDeclaration() || Depths.getWeightFrom(Root) <= MaxCallFrames)
      continue;
    auto Chain = Depths.getHeaviest(Root);
    std::optional<Edge> Best;
    uint64_t Frames = Chain.size(), LeastGrowth = UINT64_MAX;
    for (auto [Caller, Callee] : zip(Chain, drop_begin(Chain))) {
      uint64_t Calls = getInlinableCalls(*Caller, *Callee).size();
      if (!Calls)
        continue;
      --Frames;
      uint64_t Growth =
          Callee->hasOneUse() ? 0 : Calls * Callee->getInstructionCount();
      if (Growth < LeastGrowth) {
        LeastGrowth = Growth;
        Best = {Caller, Callee};
      }
    }
    if (Best && Frames <= MaxCallFrames)
      return Best;
  }
  return std::nullopt;
}

std::optional<StackFitter::Edge> StackFitter::findEdgeThatSavesStack() {
  Chains Sizes(M, [&](Function &F) {
    return Crowded.contains(&F) ? roundFrame(getPlan(F).getSize()) : 0;
  });
  for (Function *Root : Crowded) {
    uint64_t Needed = Sizes.getWeightFrom(*Root);
    if (Needed <= getStackLimit())
      continue;
    auto Chain = Sizes.getHeaviest(*Root);
    std::optional<Edge> Best;
    uint64_t BestSaving = 0, WithoutSpills = 0;
    for (Function *F : Chain)
      if (Crowded.contains(F))
        WithoutSpills += alignTo(getPlan(*F).getSize(), FrameGranule);
    for (auto [Caller, Callee] : zip(Chain, drop_begin(Chain))) {
      auto Calls = getInlinableCalls(*Caller, *Callee);
      if (Calls.empty() || !Crowded.contains(Caller) ||
          !Crowded.contains(Callee))
        continue;
      const FramePlan &Plan = getPlan(*Caller);
      uint64_t InUse = 0;
      for (CallBase *Call : Calls)
        InUse = std::max(InUse, Plan.getSizeDuring(*Call));
      // A larger frame weighs on the caller's other chains too. That is no cure
      // for spills that may never come.
      if (WithoutSpills <= getStackLimit() &&
          InUse + getPlan(*Callee).getSize() > Plan.getSize())
        continue;
      // The callee can use no more of the free room than it needs.
      uint64_t Saving =
          std::min(roundFrame(Plan.getSize()) - std::min(InUse, Plan.getSize()),
                   Sizes.getWeightFrom(*Callee));
      Needed -= std::min(Needed, Saving);
      if (Saving > BestSaving) {
        BestSaving = Saving;
        Best = {Caller, Callee};
      }
    }
    if (Best && Needed <= getStackLimit())
      return Best;
  }
  return std::nullopt;
}

bool StackFitter::inlineWhile(std::optional<Edge> (StackFitter::*FindEdge)()) {
  unsigned Count = 0;
  for (; Count != MaxInlinings; ++Count) {
    std::optional<Edge> Found = (this->*FindEdge)();
    if (!Found)
      break;
    auto [Caller, Callee] = *Found;
    for (CallBase *Call : getInlinableCalls(*Caller, *Callee))
      Context.inlineCall(*Call);
    Plans.erase(Caller);
    if (Callee->use_empty()) {
      Plans.erase(Callee);
      Crowded.remove(Callee);
      Context.erase(*Callee);
    }
  }
  return Count;
}

bool StackFitter::run() {
  bool Changed = inlineWhile(&StackFitter::findEdgeThatSavesDepth);

  // The first estimate costs next to nothing and rules most programs out.
  Crowded = findCrowded(FramePlan::getUnsharedSize);
  if (Crowded.empty())
    return Changed;
  Crowded = findCrowded([&](Function &F) {
    return Crowded.contains(&F) ? getSizeAsItIs(F)
                                : FramePlan::getUnsharedSize(F);
  });
  bool Inlined = inlineWhile(&StackFitter::findEdgeThatSavesStack);
  for (Function *F : Crowded) {
    // If it is too large anyway, the error should name the user's variables.
    uint64_t Size = getPlan(*F).getSize();
    if (Size > getStackLimit() || Size >= getSizeAsItIs(*F))
      continue;
    Plans[F]->apply();
    Changed = true;
  }
  return Changed || Inlined;
}

bool bpf::fitStack(Module &M, ExpansionContext &Context) {
  return StackFitter(M, Context).run();
}
