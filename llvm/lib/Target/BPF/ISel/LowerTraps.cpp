//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns traps into calls of the kernel's `__bpf_trap`.
//
//===----------------------------------------------------------------------===//

#include "ISel/LowerTraps.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Symbols.h"
#include "Support/Options.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static void callTrapBefore(Instruction &I) {
  Module &M = *I.getModule();
  IRBuilder<> Builder(&I);
  Function *Trap = M.getFunction(bpf::TrapFunction);
  if (!Trap) {
    Trap = Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                            GlobalValue::ExternalWeakLinkage, bpf::TrapFunction,
                            M);
    Trap->setSection(bpf::KernelSymbolSection);
  }
  Builder.CreateCall(FunctionType::get(Builder.getVoidTy(), false), Trap);
}

static bool isTrap(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::trap, Intrinsic::debugtrap,
                               Intrinsic::ubsantrap},
                              Call->getIntrinsicID());
}

/// The verifier may think an unreachable point reachable, and a kernel before
/// 6.16 then refuses the unknown call. So unless the kernel is known to be
/// newer, only a function that could never run to its end is marked.
static bool wantsUnreachableMarked(const Function &F) {
  if (!bpf::marksUnreachable() || F.hasFnAttribute(Attribute::Naked))
    return false;
  return bpf::kernelHas(bpf::Capability::Trap) ||
         none_of(F, [](const BasicBlock &BB) {
           return isa<ReturnInst>(BB.getTerminator());
         });
}

static bool followsCallThatEnds(const Instruction &I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I.getPrevNode());
  return Call && (Call->doesNotReturn() || Call->isInlineAsm());
}

/// Headers do not say that it never returns. The newest kernels fail on one
/// that seems to lie within a loop.
static bool endLoopsAtThrows(Module &M) {
  Function *Throw = M.getFunction(bpf::ThrowFunction);
  if (!Throw || !bpf::isKernelSymbol(*Throw))
    return false;
  for (const WeakVH &Use : SmallVector<WeakVH>(Throw->users()))
    if (auto *Call = dyn_cast_or_null<CallInst>(Use);
        Call && Call->getCalledOperand() == Throw &&
        isPotentiallyReachable(Call->getNextNode(), Call)) {
      Call->setDoesNotReturn();
      Function &F = *Call->getFunction();
      changeToUnreachable(Call->getNextNode());
      EliminateUnreachableBlocks(F);
    }
  return true;
}

PreservedAnalyses bpf::LowerTrapsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Throws = endLoopsAtThrows(M);
  SmallVector<Instruction *> Places;
  for (Function &F : M) {
    bool MarksUnreachable = wantsUnreachableMarked(F);
    for (Instruction &I : instructions(F))
      if (isTrap(I) || (MarksUnreachable && isa<UnreachableInst>(I) &&
                        !followsCallThatEnds(I)))
        Places.push_back(&I);
  }
  for (Instruction *I : Places) {
    callTrapBefore(*I);
    if (isTrap(*I))
      I->eraseFromParent();
  }
  return Places.empty() && !Throws ? PreservedAnalyses::all()
                                   : PreservedAnalyses::none();
}
