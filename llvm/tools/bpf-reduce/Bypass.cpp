//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvm-reduce replaces a deleted IR instruction by zero. That cuts the path by
// which a wrong value reaches the result, so none of a long path can go. This
// reduction hands on an operand instead.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Reductions.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpfreduce;

static Value *findStandIn(Instruction &I) {
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return Phi->getNumIncomingValues() == 1 ? Phi->hasConstantValue() : nullptr;
  for (Value *Operand : I.operands())
    if (Operand->getType() == I.getType() && !isa<Constant>(Operand) &&
        Operand != &I)
      return Operand;
  return I.getType()->isIntegerTy() ? Constant::getNullValue(I.getType())
                                    : nullptr;
}

void bpfreduce::bypassIRInstructions(Program &P, Chunk &C) {
  SmallVector<Instruction *> Chosen;
  for (Function &F : P.getModule())
    for (Instruction &I : instructions(F))
      if (!I.isTerminator() && C.takesNext())
        Chosen.push_back(&I);
  for (Instruction *I : Chosen)
    if (Value *StandIn = findStandIn(*I))
      I->replaceAllUsesWith(StandIn);
  for (Instruction *I : reverse(Chosen))
    if (I->use_empty())
      I->eraseFromParent();
}
