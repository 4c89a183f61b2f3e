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

static bool movesWithinBuffer(const MemMoveInst &Move) {
  const auto *Source = dyn_cast<GEPOperator>(Move.getSource());
  return Source && Source->getPointerOperand() == Move.getDest() &&
         isa<ConstantInt>(Move.getLength());
}

/// The optimizer also makes a `memset` of a run of stores.
static bool mayBeginFill(const Instruction &I, const Value *Start) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getPointerOperand() == Start &&
           isBytewiseValue(Store->getOperand(0), I.getDataLayout());
  const auto *Fill = dyn_cast<MemSetInst>(&I);
  return Fill &&
         getUnderlyingObject(Fill->getDest()) == getUnderlyingObject(Start);
}

static bool mayLoseMove(const Function &F) {
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Move = dyn_cast<MemMoveInst>(&I);
    return Move && movesWithinBuffer(*Move) &&
           any_of(instructions(F), [&](const Instruction &Other) {
             return mayBeginFill(Other, Move->getDest());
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
