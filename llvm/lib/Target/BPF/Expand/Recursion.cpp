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
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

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

/// Unrolls one short loop around a recursive call. The optimiser makes such a
/// loop of a second call, and each round has its own arguments.
static bool unrollOneLoop(Function &F, const FunctionSet &Recursive,
                          uint64_t Limit, ExpansionContext &Context) {
  FunctionAnalysisManager &FAM = Context.getFreshAnalyses(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  for (CallBase *Call : findCalls(F, Recursive)) {
    Loop *Around = Loops.getLoopFor(Call->getParent());
    if (!Around)
      continue;
    auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
    auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
    auto &Assumptions = FAM.getResult<AssumptionAnalysis>(F);
    simplifyLoop(Around->getOutermostLoop(), &Dominators, &Loops, &Evolution,
                 &Assumptions, nullptr, false);
    formLCSSARecursively(*Around->getOutermostLoop(), Dominators, &Loops,
                         &Evolution);
    UnrollLoopOptions Options{};
    Options.Count = Evolution.getSmallConstantMaxTripCount(Around);
    uint64_t Size = F.getInstructionCount();
    for (BasicBlock *Block : Around->blocks())
      Size += uint64_t(Options.Count) * Block->size();
    if (!Options.Count || Options.Count > MaxDepth || Size > Limit)
      continue;
    OptimizationRemarkEmitter Remarks(&F);
    return UnrollLoop(Around, Options, &Loops, &Evolution, &Dominators,
                      &Assumptions, &FAM.getResult<TargetIRAnalysis>(F),
                      &Remarks, true) == LoopUnrollResult::FullyUnrolled;
  }
  return false;
}

static void foldArguments(Function &F, ExpansionContext &Context) {
  Context.simplify(F);
  Context.run(SCCPPass(), F);
  Context.run(CorrelatedValuePropagationPass(), F);
  Context.simplify(F);
}

/// Returns whether \p F is left without a call of a recursive function.
static bool unroll(Function &F, const FunctionSet &Recursive, bool UnrollsLoops,
                   ExpansionContext &Context) {
  uint64_t Limit = F.getInstructionCount() + MaxGrowth;
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    if (UnrollsLoops && unrollOneLoop(F, Recursive, Limit, Context)) {
      while (unrollOneLoop(F, Recursive, Limit, Context))
        continue;
      foldArguments(F, Context);
    }
    SmallVector<CallBase *> Calls = findCalls(F, Recursive);
    if (Calls.empty())
      return true;
    uint64_t Size = F.getInstructionCount();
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
    for (bool UnrollsLoops : {false, true}) {
      ValueToValueMapTy Map;
      Function *Trial = CloneFunction(Root, Map);
      bool Ends = unroll(*Trial, Recursive, UnrollsLoops, Context);
      Context.erase(*Trial);
      if (Ends) {
        unroll(*Root, Recursive, UnrollsLoops, Context);
        Changed = true;
        break;
      }
    }
  if (Changed)
    eraseUnreachable(std::move(Recursive), Context);
  return Changed;
}
