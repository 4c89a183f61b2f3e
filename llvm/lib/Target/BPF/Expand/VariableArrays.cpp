//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives an array whose length is variable but bounded its largest size.
//
// A BPF frame has a fixed size: the verifier must know each offset in it.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Support/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

/// Whether the memory that \p Array yields in one round of a loop is certain to
/// be unused in the next.
static bool endsWithItsRound(AllocaInst &Array) {
  SmallVector<Instruction *> Accesses;
  if (!findAccesses(Array, Accesses))
    return false;
  // An address can only get round the loop through a PHI above the array.
  DominatorTree Dominators(*Array.getFunction());
  SmallSetVector<Value *, 8> Addresses;
  Addresses.insert(&Array);
  for (unsigned I = 0; I != Addresses.size(); ++I)
    for (User *U : Addresses[I]->users()) {
      if (!Dominators.dominates(&Array, cast<Instruction>(U)))
        return false;
      if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(U))
        Addresses.insert(U);
    }
  return true;
}

static void fixSizes(Function &F, ArrayRef<AllocaInst *> Arrays,
                     ExpansionContext &Context) {
  CycleInfo Cycles;
  Cycles.compute(F);
  LazyValueInfo &Ranges = Context.analyze<LazyValueAnalysis>(F);
  for (AllocaInst *Array : Arrays) {
    if (Cycles.getCycle(Array->getParent()) && !endsWithItsRound(*Array))
      continue;
    Value *Length = Array->getArraySize();
    uint64_t Bound = getUpperBound(Array->getOperandUse(0), Ranges);
    uint64_t ElementSize =
        F.getDataLayout().getTypeAllocSize(Array->getAllocatedType());
    // With a constant length, the error about the frame says more.
    if (!isa<ConstantInt>(Length) &&
        SaturatingMultiply(Bound, ElementSize) > getStackLimit())
      continue;
    Array->setOperand(0, ConstantInt::get(Length->getType(), Bound));
    Array->moveBefore(F.getEntryBlock().begin());
  }
}

/// An array of a constant length stands where it was declared, and would cease
/// to be static if a later pass split the block above it.
static bool gatherStaticArrays(BasicBlock &Entry) {
  auto Top = find_if_not(Entry, IsaPred<AllocaInst>);
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(make_range(Top, Entry.end())))
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca()) {
      Array->moveBefore(Top);
      Changed = true;
    }
  return Changed;
}

bool bpf::expandVariableArrays(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    Changed |= !F.empty() && gatherStaticArrays(F.getEntryBlock());
    auto Arrays = findInstructions<AllocaInst>(
        F, [](AllocaInst &Slot) { return !Slot.isStaticAlloca(); });
    if (!Arrays.empty())
      fixSizes(F, Arrays, Context);
    Changed |= !Arrays.empty();
  }

  return Changed;
}
