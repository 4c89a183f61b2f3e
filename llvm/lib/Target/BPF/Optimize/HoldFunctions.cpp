//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Holds back from inlining and unrolling what might then be there many times.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Expand/Expansions.h"
#include "Expand/LoopBodies.h"
#include "Expand/Programs.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "Kernel/Limits.h"
#include "Kernel/ProgramTypes.h"
#include "Optimize/CallLosses.h"
#include "Optimize/HoldLoops.h"
#include "Optimize/ShareFunctions.h"
#include "Transforms/Arenas.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

bool bpf::hasPlainSignature(const Function &F) {
  return !F.isVarArg() && F.arg_size() <= NumArgumentRegisters &&
         (F.getReturnType()->isVoidTy() || fitsSlot(F.getReturnType())) &&
         all_of(F.args(), [&](const Argument &A) {
           return fitsSlot(A.getType()) && !A.hasPointeeInMemoryValueAttr();
         });
}

/// The functions that another would have several copies of, and that are large
/// enough for a call to be shorter.
static SmallPtrSet<Function *, 16> findRepeated(Module &M) {
  constexpr uint64_t FewestInstructions = 10;
  struct Flattened {
    uint64_t Size = 0;
    SmallPtrSet<Function *, 8> Parts;
  };
  DenseMap<Function *, Flattened> Done;
  SmallPtrSet<Function *, 16> Repeated;
  CallGraph Graph(M);
  for (auto Group = scc_begin(&Graph); !Group.isAtEnd(); ++Group) {
    Function *F = Group->front()->getFunction();
    // What recurs cannot be flattened.
    if (F && Group.hasCycle())
      return {};
    if (!F)
      continue;
    Flattened Own = {F->getInstructionCount(), {F}};
    for (CallBase *Call : getCallsIn(*F)) {
      const Flattened &Callee = Done[Call->getCalledFunction()];
      Own.Size = SaturatingAdd(Own.Size, Callee.Size);
      for (Function *Part : Callee.Parts)
        if (!Own.Parts.insert(Part).second &&
            Done.find(Part)->second.Size >= FewestInstructions)
          Repeated.insert(Part);
    }
    Done[F] = std::move(Own);
  }
  return Repeated;
}

/// \p Parts[0] is the program.
static bool allowsCalls(ArrayRef<Function *> Parts, StringRef CPU,
                        bool HasRelocations) {
  bool MakesTailCalls = false, HasCalls = false;
  for (Function *F : Parts) {
    HasCalls |= F != Parts[0] && F->hasFnAttribute(Attribute::NoInline) &&
                !F->hasFnAttribute(HeldFunction);
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        // Old kernels refuse calls beside the legacy loads of a packet too.
        MakesTailCalls |=
            isTiedToItsFunction(*Call) || callsHelper(*Call, TailCall);
      }
  }
  if (HasCalls)
    return true;
  if (mayBeUnprivileged(Parts[0]->getSection()))
    return false;
  // A kernel whose types a loader knows is new enough for calls.
  return MakesTailCalls
             ? kernelHas(Capability::SubprogramsWithTailCalls, CPU)
             : HasRelocations || kernelHas(Capability::Subprograms, CPU);
}

FunctionSet bpf::findWithoutCalls(Module &M, StringRef CPU) {
  // The kernel narrows, in place, a sum that ever sees an arena's pointer.
  bool HasRelocations = hasRelocations(M), HasArena = usesArena(M);
  FunctionSet Found;
  for (Function &F : M) {
    // A callback, or a function that another file calls, may take a lock too.
    if (F.isDeclaration() ||
        (!F.hasSection() && F.hasLocalLinkage() && !F.hasAddressTaken()))
      continue;
    SmallVector<Function *> Parts = findParts(F);
    if (HasArena || any_of(make_pointee_range(Parts), mayHoldLock) ||
        (F.hasSection() && !allowsCalls(Parts, CPU, HasRelocations)))
      Found.insert_range(Parts);
  }
  return Found;
}

/// The parts of the other programs, which may be parts of those too.
static FunctionSet findWithCalls(Module &M, const FunctionSet &WithoutCalls) {
  FunctionSet Found;
  for (Function &F : M)
    if (F.hasSection() && !F.isDeclaration() && !WithoutCalls.contains(&F))
      Found.insert_range(findParts(F));
  return Found;
}

static bool isAlwaysInlined(const Function &F) {
  return F.hasFnAttribute(HeldFunction) ||
         (F.hasFnAttribute(Attribute::AlwaysInline) && F.hasLocalLinkage());
}

/// Inlines as the source asks. With a call in place of its body, a loop would
/// be unrolled further than it should.
static void flatten(Function &F) {
  SmallVector<CallBase *> Pending = getCallsIn(F);
  while (!Pending.empty()) {
    CallBase *Call = Pending.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (InlineFunctionInfo Info;
        Callee && isAlwaysInlined(*Callee) &&
        InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      append_range(Pending, Info.InlinedCallSites);
  }
}

/// Most code that asks for a constant, as bpf_htons() does, can do without. The
/// rest traps.
static bool insistsOnConstant(const Function *F) {
  return any_of(instructions(*F), [](const Instruction &I) {
    return isa<UnreachableInst>(I) ||
           match(&I, m_Intrinsic<Intrinsic::trap>()) ||
           (needsConstant(I) &&
            !match(&I, m_Intrinsic<Intrinsic::is_constant>()));
  });
}

PreservedAnalyses HoldFunctionsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  if (none_of(M, std::mem_fn(&Function::hasOptSize)))
    return PreservedAnalyses::all();
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallPtrSet<Function *, 16> Repeated = findRepeated(M);
  LoopUsers Users(M, CPU);
  bool HasRelocations = hasRelocations(M);
  FunctionSet WithoutCalls = findWithoutCalls(M, CPU),
              WithCalls = findWithCalls(M, WithoutCalls);
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasOptSize())
      continue;
    if (Users.MayLoop.contains(&F) || WithCalls.contains(&F))
      holdLoops(FAM.getResult<LoopAnalysis>(F));
    if (Repeated.contains(&F) && F.hasLocalLinkage() && !F.hasSection() &&
        F.hasFnAttribute(Attribute::AlwaysInline) && !F.hasAddressTaken() &&
        !F.hasFnAttribute(Attribute::NoMerge) && hasPlainSignature(F) &&
        isInlineViable(F).isSuccess()) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      // One call for two would get a choice, where each had a constant or a
      // relocated address.
      if (HasRelocations || any_of(findParts(F), insistsOnConstant))
        F.addFnAttr(Attribute::NoMerge);
      F.addFnAttr(HeldFunction);
    }
  }
  if (Repeated.empty())
    return PreservedAnalyses::none();
  for (Function *F : WithoutCalls)
    if (F->hasSection() || !isAlwaysInlined(*F))
      flatten(*F);
  return PreservedAnalyses::none();
}
