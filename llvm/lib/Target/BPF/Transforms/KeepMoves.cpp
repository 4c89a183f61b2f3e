//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the moves that the optimizer could wrongly drop.
//
//===----------------------------------------------------------------------===//

#include "Transforms/KeepMoves.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace llvm::bpf;

/// The pass makes a `memset` of a run of stores, or of a copy of equal bytes.
static bool mayBeginFill(const Instruction &I, const Value *Start) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getPointerOperand() == Start &&
           isBytewiseValue(Store->getOperand(0), I.getDataLayout());
  const auto *Fill = dyn_cast<MemIntrinsic>(&I);
  return Fill &&
         getUnderlyingObject(Fill->getDest()) == getUnderlyingObject(Start);
}

static bool isInVariable(const Value *Address) {
  return isa<AllocaInst>(getUnderlyingObject(Address));
}

/// The pointer that \p Copy reads at a fixed distance from.
static const Value *getStartOfSource(const MemTransferInst &Copy) {
  const auto *Sum = dyn_cast<GEPOperator>(Copy.getSource());
  return Sum && Sum->hasAllConstantIndices() ? Sum->getPointerOperand()
                                             : nullptr;
}

static bool mayLoseMove(const Function &F) {
  SmallVector<const MemTransferInst *> Copies;
  // The pass makes one move of a copy to a variable and a copy back.
  SmallPtrSet<const Value *, 8> Saved;
  for (const Instruction &I : instructions(F))
    if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
      Copies.push_back(Copy);
      if (isInVariable(Copy->getDest()))
        Saved.insert(getStartOfSource(*Copy));
    }
  return any_of(Copies, [&](const MemTransferInst *Copy) {
    const Value *Start = Copy->getDest();
    return (getStartOfSource(*Copy) == Start ||
            (Saved.contains(Start) && isInVariable(Copy->getSource()))) &&
           any_of(instructions(F), [&](const Instruction &Other) {
             return &Other != Copy && mayBeginFill(Other, Start);
           });
  });
}

void bpf::keepMoves(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Pass, const Any &IR) {
        return Pass != "MemCpyOptPass" ||
               !mayLoseMove(**any_cast<const Function *>(&IR));
      });
}
