//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loaded pointer is taken for one that the function may store in that place.
// If it stores none, any variable whose address is out of sight may be meant.
//
//===----------------------------------------------------------------------===//

#include "Recover/HiddenWrites.h"
#include "Expand/Queries.h"
#include "Recover/StackTargets.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace llvm::bpf;

static bool hasHiddenAddress(const AllocaInst &Variable) {
  auto Hides = [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return isa<PtrToIntInst>(U.getUser()) ||
           (isa<StoreInst>(U.getUser()) && !U.getOperandNo()) ||
           (Call && Call->isInlineAsm() && !Call->use_empty());
  };
  return any_of(
      findDerived<GetElementPtrInst, PHINode, SelectInst>(&Variable),
      [&](const Value *Address) { return any_of(Address->uses(), Hides); });
}

SmallVector<AllocaInst *> bpf::findHiddenWrites(const Loop &L) {
  Function &F = *L.getHeader()->getParent();
  auto Hidden = findInstructions<AllocaInst>(F, [](AllocaInst &Variable) {
    return Variable.isStaticAlloca() && hasHiddenAddress(Variable);
  });
  if (Hidden.empty())
    return {};
  StackTargets Addresses(F);
  SmallPtrSet<const AllocaInst *, 8> Written;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      Written.insert_range(Addresses.getWritten(I).keys());
  erase_if(Hidden,
           [&](AllocaInst *Variable) { return !Written.contains(Variable); });
  return Hidden;
}
