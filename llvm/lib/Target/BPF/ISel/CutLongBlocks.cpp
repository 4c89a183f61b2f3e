//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cuts long blocks into pieces.
//
//===----------------------------------------------------------------------===//

#include "ISel/CutLongBlocks.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

/// Whether selection must see \p I together with its users.
static bool foldsIntoUsers(const Instruction &I) {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return GEP->hasAllConstantIndices();
  return I.getType()->isIntegerTy(1) || isa<IntrinsicInst>(I);
}

static SmallVector<Instruction *> findCuts(BasicBlock &BB) {
  constexpr unsigned PieceLength = 400;
  SmallVector<Instruction *> Cuts;
  SmallPtrSet<const Value *, 8> Awaited;
  unsigned Length = 0;
  for (Instruction &I : reverse(BB)) {
    // What comes before is the head of the block, and stays in it.
    if (isa<PHINode, AllocaInst>(I))
      break;
    Awaited.erase(&I);
    for (const Value *Operand : I.operands())
      if (const auto *Def = dyn_cast<Instruction>(Operand);
          Def && Def->getParent() == &BB && foldsIntoUsers(*Def))
        Awaited.insert(Def);
    if (++Length >= PieceLength && Awaited.empty() &&
        isa_and_nonnull<CallInst, StoreInst>(I.getPrevNode())) {
      Cuts.push_back(&I);
      Length = 0;
    }
  }
  return Cuts;
}

PreservedAnalyses bpf::CutLongBlocksPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  SmallVector<Instruction *> Cuts;
  for (BasicBlock &BB : F)
    append_range(Cuts, findCuts(BB));
  for (Instruction *Cut : Cuts)
    Cut->getParent()->splitBasicBlock(Cut);
  return Cuts.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
