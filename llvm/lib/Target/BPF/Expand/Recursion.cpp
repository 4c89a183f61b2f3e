//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unrolls recursion whose depth the arguments of the first call bound.
//
// The verifier of most kernels refuses a cycle of calls. Recursive calls are
// inlined, and what their arguments decide is folded, until none is left. If
// that does not end soon the program stays as it is: a new kernel may take it.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr unsigned MaxDepth = 66;
/// The most instructions by which a function may grow.
constexpr unsigned MaxGrowth = 8192;

using FunctionSet = SmallSetVector<Function *, 4>;

/// Whether calls lead from \p F back to a function on the current path.
static bool hasCycleOfCallers(Function &F, DenseMap<Function *, bool> &OnPath) {
  if (auto [It, IsNew] = OnPath.try_emplace(&F, true); !IsNew)
    return It->second;
  for (CallBase *Call : getDirectCalls(F))
    if (hasCycleOfCallers(*Call->getFunction(), OnPath))
      return true;
  return OnPath[&F] = false;
}

static FunctionSet findRecursiveFunctions(Module &M) {
  // A call graph takes a look at every instruction, so first see if it pays.
  DenseMap<Function *, bool> OnPath;
  if (none_of(M, [&](Function &F) {
        return !F.isDeclaration() && hasCycleOfCallers(F, OnPath);
      }))
    return {};
  FunctionSet Recursive;
  CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (CallGraphNode *Node : *Component)
        if (Function *F = Node->getFunction())
          Recursive.insert(F);
  return Recursive;
}

static SmallVector<CallBase *> findCalls(Function &F,
                                         const FunctionSet &Callees) {
  return findInstructions<CallBase>(F, [&](CallBase &Call) {
    return Callees.contains(Call.getCalledFunction());
  });
}

/// Peels a round off each loop that holds a recursive call, and returns the
/// calls that are then outside loops. The optimiser makes such a loop of a
/// second call, and the arguments of all its rounds together bound nothing.
static SmallVector<CallBase *> peelLoops(Function &F,
                                         const FunctionSet &Recursive,
                                         ExpansionContext &Context) {
  FunctionAnalysisManager &FAM = Context.getFreshAnalyses(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
  auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &Assumptions = FAM.getResult<AssumptionAnalysis>(F);
  SmallSetVector<Loop *, 4> ToPeel;
  for (CallBase *Call : findCalls(F, Recursive))
    if (Loop *Around = Loops.getLoopFor(Call->getParent()))
      ToPeel.insert(Around->getOutermostLoop());
  for (Loop *Around : ToPeel) {
    simplifyLoop(Around, &Dominators, &Loops, &Evolution, &Assumptions, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(*Around, Dominators, &Loops, &Evolution);
    ValueToValueMapTy Map;
    if (canPeel(Around))
      peelLoop(Around, 1, /*PeelLast=*/false, &Loops, &Evolution, Dominators,
               &Assumptions, /*PreserveLCSSA=*/true, Map);
  }
  SmallVector<CallBase *> Calls = findCalls(F, Recursive);
  erase_if(Calls,
           [&](CallBase *Call) { return Loops.getLoopFor(Call->getParent()); });
  return Calls;
}

static void foldArguments(Function &F, ExpansionContext &Context) {
  Context.simplify(F);
  Context.run(SCCPPass(), F);
  Context.run(CorrelatedValuePropagationPass(), F);
  Context.simplify(F);
}

/// Returns whether \p F is left without a call of a recursive function.
static bool unroll(Function &F, const FunctionSet &Recursive, bool PeelsLoops,
                   ExpansionContext &Context) {
  uint64_t Limit = F.getInstructionCount() + MaxGrowth;
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {

    SmallVector<CallBase *> Calls = findCalls(F, Recursive);
    if (Calls.empty())
      return true;
    if (PeelsLoops)
      Calls = peelLoops(F, Recursive, Context);
    uint64_t Size = F.getInstructionCount();
    if (Size > Limit)
      return false;
    for (CallBase *Call : Calls) {
      Size += Call->getCalledFunction()->getInstructionCount();
      if (Size > Limit || !Context.inlineCall(*Call))
        return false;
    }
    foldArguments(F, Context);
  }
  return false;
}

/// Erases the static functions among \p Recursive that only call each other.
static void eraseUnreachable(FunctionSet Recursive, ExpansionContext &Context) {
  auto IsReachable = [&](Function *F) {
    return !F->hasLocalLinkage() || any_of(F->users(), [&](User *U) {
      auto *I = dyn_cast<Instruction>(U);
      return !I || !is_contained(Recursive, I->getFunction());
    });
  };
  for (auto It = find_if(Recursive, IsReachable); It != Recursive.end();
       It = find_if(Recursive, IsReachable))
    Recursive.erase(It);
  for (Function *F : Recursive)
    F->dropAllReferences();
  for (Function *F : Recursive)
    Context.erase(*F);
}

bool bpf::expandRecursion(Module &M, ExpansionContext &Context) {
  FunctionSet Recursive = findRecursiveFunctions(M);
  if (Recursive.empty())
    return false;
  SmallVector<Function *> Roots;
  for (Function &F : M)
    if (!Recursive.contains(&F) && !findCalls(F, Recursive).empty())
      Roots.push_back(&F);

  bool Changed = false;
  for (Function *Root : Roots)
    for (bool PeelsLoops : {false, true}) {
      ValueToValueMapTy Map;
      Function *Trial = CloneFunction(Root, Map);
      bool Ends = unroll(*Trial, Recursive, PeelsLoops, Context);
      Context.erase(*Trial);
      if (Ends) {
        unroll(*Root, Recursive, PeelsLoops, Context);
        Changed = true;
        break;
      }
    }
  if (Changed)
    eraseUnreachable(std::move(Recursive), Context);
  return Changed;
}
