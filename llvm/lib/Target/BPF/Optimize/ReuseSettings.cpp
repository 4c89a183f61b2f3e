//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a setting once for its neighbouring uses.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ReuseSettings.h"
#include "Kernel/Symbols.h"
#include "Support/Rewrites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-reuse-settings"
ALWAYS_ENABLED_STATISTIC(NumReused, "Loads of settings removed");

/// The same load on the only way to \p Load. Over a call, keeping its value
/// would take a saved register.
static LoadInst *findEarlier(LoadInst &Load) {
  constexpr unsigned Lookbehind = 16;
  Instruction *I = &Load;
  for (unsigned Count = 0; Count != Lookbehind; ++Count) {
    BasicBlock *Before = I->getParent()->getSinglePredecessor();
    if (!I->getPrevNode() && !Before)
      return nullptr;
    I = I->getPrevNode() ? I->getPrevNode() : Before->getTerminator();
    if (I == &Load || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
      return nullptr;
    if (I->isIdenticalTo(&Load))
      return cast<LoadInst>(I);
  }
  return nullptr;
}

PreservedAnalyses ReuseSettingsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isVolatile() && isFrozen(Load->getPointerOperand()))
      if (LoadInst *Earlier = findEarlier(*Load)) {
        noteRewrite(NumReused, I);
        Load->replaceAllUsesWith(Earlier);
        Load->eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
