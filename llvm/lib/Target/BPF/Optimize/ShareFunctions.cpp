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
#include "Analysis/PointerKind.h"
#include "Expand/Chains.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-share-functions"
ALWAYS_ENABLED_STATISTIC(NumKept, "Calls that stay out of line");

using Functions = SmallSetVector<Function *, 16>;

/// Whether \p I means something else in a function of its own, or may compile
/// only with what the caller knows.
static bool needsCaller(const Instruction &I) {
  if (const auto *Variable = dyn_cast<AllocaInst>(&I))
    return !Variable->isStaticAlloca();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return isa<UnreachableInst>(I);
  if (isTiedToItsFunction(*Call))
    return true;
  if (const auto *Routine = dyn_cast<MemIntrinsic>(Call))
    return !isa<ConstantInt>(Routine->getLength());
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    unsigned Index = 0;
    for (const InlineAsm::ConstraintInfo &Operand :
         Assembly->ParseConstraints())
      if (Operand.hasArg() && !isa<Constant>(Call->getArgOperand(Index++)) &&
          (is_contained(Operand.Codes, "i") ||
           is_contained(Operand.Codes, "n")))
        return true;
    return false;
  }
  if (isa<IntrinsicInst>(Call))
    return is_contained({Intrinsic::is_constant, Intrinsic::objectsize,
                         Intrinsic::preserve_static_offset},
                        Call->getIntrinsicID());
  if (const Function *Callee = Call->getCalledFunction())
    return Callee->isDeclaration() && !Callee->hasSection();
  return !getHelperNumber(*Call);
}

/// The verifier lets no function return a pointer to the stack.
static bool mayReturnStack(const Function &F) {
  return F.getReturnType()->isPointerTy() &&
         any_of(F, [Kinds = PointerKinds()](const BasicBlock &BB) mutable {
           const auto *Return = dyn_cast<ReturnInst>(BB.getTerminator());
           return Return && Kinds.getPossibleKinds(Return->getReturnValue())
                                .contains(PointerKind::Stack);
         });
}

/// The parameter that \p U is passed for, if the function has a body.
static const Argument *getParameter(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() &&
                 U.getOperandNo() < Callee->arg_size()
             ? Callee->getArg(U.getOperandNo())
             : nullptr;
}

/// Whether the bounds of \p Number may go into an offset or a size.
static bool needsBounds(const Instruction &Number) {
  constexpr size_t MostVisited = 32;
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(&Number);
  for (size_t Next = 0; Next != Reached.size() && Next != MostVisited; ++Next)
    for (const Use &U : Reached[Next]->uses()) {
      const User *I = U.getUser();
      const auto *Call = dyn_cast<CallBase>(I);
      if (isa<GetElementPtrInst>(I) ||
          (Call && any_of(getSizeArguments(*Call), [&](SizeArgument Size) {
             return Size.Index == U.getOperandNo();
           })))
        return true;
      if (const Argument *Parameter = getParameter(U))
        Reached.insert(Parameter);
      else if (isa<BinaryOperator, CastInst, PHINode, SelectInst,
                   IntrinsicInst>(I) &&
               !match(I, m_And(m_Value(), m_ConstantInt())))
        Reached.insert(I);
    }
  return false;
}

/// Whether a load through \p Pointer gives a narrow number that needs its
/// bounds. On the stack the verifier follows few of those, and an old one none.
static bool holdsNarrowBounds(const Value &Pointer, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  return Depth != Deepest && any_of(Pointer.uses(), [&](const Use &U) {
           if (const auto *Load = dyn_cast<LoadInst>(U.getUser()))
             return Load->getType()->isIntegerTy() &&
                    Load->getType()->getIntegerBitWidth() < 64 &&
                    needsBounds(*Load);
           const Value *Derived = getParameter(U);
           if (isa<GetElementPtrInst>(U.getUser()))
             Derived = U.getUser();
           return Derived && holdsNarrowBounds(*Derived, Depth + 1);
         });
}

/// Whether \p Call keeps a variable in memory that would lose its bounds there.
static bool hidesBounds(const CallBase &Call) {
  return any_of(Call.args(), [](const Value *Argument) {
    SmallVector<const Value *> Origins;
    return Argument->getType()->isPointerTy() &&
           findOrigins(Argument, Origins) &&
           any_of(Origins, [](const Value *Origin) {
             return isa<AllocaInst>(Origin) && holdsNarrowBounds(*Origin);
           });
  });
}

static bool mustBeInlined(const Function &F, StringRef CPU) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  // A loop may be meant to be unrolled, by a count that the caller gives.
  return (!BackEdges.empty() && !kernelHas(Capability::BoundedLoops, CPU)) ||
         !hasPlainSignature(F) || mayReturnStack(F) ||
         any_of(instructions(F), needsCaller);
}

/// The blocks that all rounds of \p L go through, at most.
static uint64_t countBlocks(const Loop &L, ScalarEvolution &Counts) {
  uint64_t Blocks = L.getNumBlocks();
  for (const Loop *Inner : L)
    Blocks = SaturatingAdd(Blocks, countBlocks(*Inner, Counts));
  return SaturatingMultiply<uint64_t>(Blocks,
                                      Counts.getSmallConstantMaxTripCount(&L));
}

/// Gives back its pragma to each loop whose counter must become a constant, or
/// that is long: the verifier makes fewer checkpoints in a loop.
static bool releaseLoops(Function &F, FunctionAnalysisManager &FAM) {
  constexpr uint64_t MostBlocks = 500;
  PointerKinds Kinds;
  auto NeedsConstant = [&](const Instruction &I) {
    const auto *Element = dyn_cast<GetElementPtrInst>(&I);
    return needsCaller(I) || (Element && !Element->hasAllConstantIndices() &&
                              Kinds.getKind(Element) == PointerKind::Context);
  };
  LLVMContext &Ctx = F.getContext();
  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (getBooleanLoopAttribute(L, HeldLoop) &&
        (countBlocks(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)) >
             MostBlocks ||
         any_of(L->blocks(),
                [&](BasicBlock *BB) { return any_of(*BB, NeedsConstant); }))) {
      L->setLoopID(makePostTransformationMetadata(
          Ctx, L->getLoopID(), {HeldLoop},
          MDNode::get(Ctx, MDString::get(Ctx, "llvm.loop.unroll.enable"))));
      Changed = true;
    }
  return Changed;
}

namespace {
class Sharer {
public:
  Sharer(Module &M, FunctionAnalysisManager &FAM);
  /// Returns the functions into which something was inlined.
  Functions run(StringRef CPU);

private:
  void findPrograms();
  void inlineCall(CallBase &Call);
  SmallVector<Function *> splitByDepth(Function &F);
  void decide(Function &F);

  FunctionAnalysisManager &FAM;
  /// Callees first.
  SmallVector<Function *> Order;
  /// For each function, the roots of the call graph that lead to it.
  DenseMap<Function *, Functions> Programs;
  CallDepths Depths;
  Functions Changed;
};
} // namespace

Sharer::Sharer(Module &M, FunctionAnalysisManager &FAM) : FAM(FAM) {
  CallGraph Graph(M);
  SmallPtrSet<CallGraphNode *, 32> Seen;
  for (Function &F : M)
    for (CallGraphNode *Node : post_order_ext(Graph[&F], Seen))
      if (Node->getFunction() && !Node->getFunction()->isDeclaration())
        Order.push_back(Node->getFunction());
}

void Sharer::inlineCall(CallBase &Call) {
  Function *Caller = Call.getCaller();
  InlineFunctionInfo Info;
  InlineFunction(Call, Info, /*MergeAttributes=*/true);
  FAM.invalidate(*Caller, PreservedAnalyses::none());
  Changed.insert(Caller);
}

void Sharer::findPrograms() {
  for (Function *Root : Order) {
    if (Root->hasFnAttribute(HeldFunction) ||
        (!Root->hasSection() && any_of(Root->users(), IsaPred<CallBase>) &&
         !Root->hasAddressTaken()))
      continue;
    for (Function *Part : findParts(*Root))
      Programs[Part].insert(Root);
  }
}

/// Returns \p F and copies of it, each of which is called at one depth.
SmallVector<Function *> Sharer::splitByDepth(Function &F) {
  SmallMapVector<uint64_t, Function *, 4> Copies;
  for (CallBase *Call : getDirectCalls(F)) {
    uint64_t Depth = Depths.get(*Call->getFunction());
    if (!has_single_bit(Depth)) {
      inlineCall(*Call);
      continue;
    }
    Function *&Copy = Copies[Depth];
    if (ValueToValueMapTy Map; !Copy)
      Copy = Copies.size() == 1 ? &F : CloneFunction(&F, Map);
    Call->setCalledFunction(Copy);
  }
  if (Copies.empty())
    return {&F};
  return to_vector(make_second_range(Copies));
}

void Sharer::decide(Function &F) {
  // Besides its arguments, a call takes slots to keep the caller's values; a
  // function takes some to save its arguments and to return.
  constexpr int CostOfCall = 3, CostOfFunction = 6;
  TargetTransformInfo &Costs = FAM.getResult<TargetIRAnalysis>(F);
  int Size = 0;
  for (Instruction &I : instructions(F))
    Size += Costs.getInstructionCost(&I, TargetTransformInfo::TCK_CodeSize)
                .getValue();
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
  Functions Keepers;
  for (CallBase *Call : Calls) {
    const Functions &Roots = Programs[Call->getCaller()];
    int Saving = 0;
    for (Function *Root : Roots)
      Saving += Savings[Root];
    if (Saving <= 0) {
      inlineCall(*Call);
      continue;
    }
    noteRewrite(NumKept, *Call);
    Keepers.insert_range(Roots);
  }
  Programs[&F] = std::move(Keepers);
}

Functions Sharer::run(StringRef CPU) {
  auto IsHeld = [](Function *F) { return F->hasFnAttribute(HeldFunction); };
  auto Candidates = to_vector(make_filter_range(Order, IsHeld));
  auto EraseIfUnused = [&](Function *F) {
    if (!F->use_empty())
      return false;
    Changed.remove(F);
    erase(Order, F);
    FAM.clear(*F, F->getName());
    F->eraseFromParent();
    return true;
  };
  erase_if(Candidates, [&](Function *F) {
    bool Always = mustBeInlined(*F, CPU);
    for (CallBase *Call : getDirectCalls(*F))
      if (Always || hidesBounds(*Call))
        inlineCall(*Call);
    return EraseIfUnused(F);
  });
  findPrograms();
  bool KeepsDepthsApart = !kernelHas(Capability::CallsAtSeveralDepths, CPU);
  for (Function *Held : reverse(Candidates)) {
    bool HasChanged = Changed.contains(Held);
    for (Function *F : KeepsDepthsApart ? splitByDepth(*Held)
                                        : SmallVector<Function *>{Held}) {
      if (HasChanged)
        Changed.insert(F);
      decide(*F);
      F->removeFnAttr(Attribute::NoInline);
      F->removeFnAttr(HeldFunction);
      EraseIfUnused(F);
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
  Functions Changed = Sharer(M, FAM).run(CPU);
  for (Function &F : M) {
    if (Changed.contains(&F))
      FAM.invalidate(F, Simplify.run(F, FAM));
    if (!F.isDeclaration() && releaseLoops(F, FAM)) {
      FAM.invalidate(F, PreservedAnalyses::none());
      FAM.invalidate(F, Simplify.run(F, FAM));
    }
  }
  return PreservedAnalyses::none();
}
