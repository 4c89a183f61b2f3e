//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The programs of a module, and their parts.
//
//===----------------------------------------------------------------------===//

#include "Expand/Programs.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/ProgramTypes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace llvm::bpf;

SmallVector<CallBase *> bpf::getCallsIn(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->getCalledFunction() &&
        !Call->getCalledFunction()->isDeclaration())
      Calls.push_back(Call);
  return Calls;
}

SmallVector<Function *> bpf::findParts(Function &Root) {
  SetVector<Function *> Parts;
  Parts.insert(&Root);
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    for (CallBase *Call : getCallsIn(*Parts[Next]))
      Parts.insert(Call->getCalledFunction());
  return to_vector(Parts);
}

SmallVector<Function *> bpf::sortCalleesFirst(Module &M) {
  CallGraph Graph(M);
  SmallPtrSet<CallGraphNode *, 32> Seen;
  SmallVector<Function *> Order;
  for (Function &F : M)
    for (CallGraphNode *Node : post_order_ext(Graph[&F], Seen))
      if (Node->getFunction() && !Node->getFunction()->isDeclaration())
        Order.push_back(Node->getFunction());
  return Order;
}

SmallVector<const BasicBlock *> bpf::findLatches(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return to_vector(make_first_range(BackEdges));
}

bool bpf::hasLoopOption(const BasicBlock &Latch, StringRef Name) {
  return findOptionMDForLoopID(
      Latch.getTerminator()->getMetadata(LLVMContext::MD_loop), Name);
}

/// Whether \p F has a loop that no pragma asks to unroll.
static bool hasLastingLoop(const Function &F) {
  return any_of(findLatches(F), [](const BasicBlock *Latch) {
    return !hasLoopOption(*Latch, HeldLoop) &&
           !hasLoopOption(*Latch, "llvm.loop.unroll.enable") &&
           !hasLoopOption(*Latch, "llvm.loop.unroll.full");
  });
}

LoopUsers::LoopUsers(Module &M, StringRef CPU) {
  SmallPtrSet<Function *, 16> Looping;
  for (Function &F : M)
    if (std::optional<ProgramKind> Kind = getProgramKind(F.getSection());
        !F.isDeclaration() &&
        (kernelHas(Capability::BoundedLoops, CPU) ||
         (Kind && getFirstKernel(*Kind).has(Capability::BoundedLoops)) ||
         hasLastingLoop(F)))
      Looping.insert(&F);
  for (Function &Root : M) {
    if (Root.isDeclaration() || (!Root.hasSection() && areAllCallsKnown(Root)))
      continue;
    SmallVector<Function *> Parts = findParts(Root);
    bool Loops =
        any_of(Parts, [&](Function *Part) { return Looping.contains(Part); });
    (Loops ? MayLoop : MustNotLoop).insert_range(Parts);
  }
}
