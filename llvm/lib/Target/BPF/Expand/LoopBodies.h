//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tools for making a function of a loop's body.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_LOOPBODIES_H
#define LLVM_LIB_TARGET_BPF_EXPAND_LOOPBODIES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace llvm::bpf {

/// Whether a value of \p Ty can be handed over in a register or a stack slot.
inline bool fitsSlot(const Type *Ty) {
  return Ty->isPointerTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

/// Gives \p L a preheader and a single latch, if it can, and a phi in an exit
/// for each value that leaves it.
void encloseLoop(Loop &L, DominatorTree &Dominators, LoopInfo &Loops);

/// The variables that live only within a round.
SmallSetVector<AllocaInst *, 4> findLocalVariables(const Loop &L);

/// Lets \p Variable live throughout its function.
void dropLifetime(AllocaInst &Variable);

/// Makes variables live throughout their function: those among \p Values, and
/// those whose life begins or ends in \p L.
void dropLifetimes(SmallVector<Value *> Values, const Loop &L);

/// Describes a routine whose code is from another function. It keeps its lines,
/// but not the variables.
void describeMovedCode(Function &Routine);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_LOOPBODIES_H
