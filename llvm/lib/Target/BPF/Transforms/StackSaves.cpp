//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes llvm.stacksave and llvm.stackrestore.
//
//===----------------------------------------------------------------------===//

#include "Transforms/StackSaves.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

PreservedAnalyses RemoveStackSavesPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    if (Call->getIntrinsicID() == Intrinsic::stacksave)
      Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    else if (Call->getIntrinsicID() != Intrinsic::stackrestore)
      continue;
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
