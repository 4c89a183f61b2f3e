//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Probe reads that fetch one number.
//
//===----------------------------------------------------------------------===//

#include "Optimize/NumberReads.h"
#include "Analysis/Helpers.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::bpf;

bool bpf::isProbeRead(const CallInst &Call) {
  return is_contained({ProbeRead, ProbeReadKernel, ProbeReadUser},
                      getHelper(&Call)) &&
         Call.arg_size() == 3;
}

IntegerType *bpf::getNumberRead(const CallInst &Call) {
  if (!isProbeRead(Call) || !Call.use_empty() ||
      !Call.getArgOperand(2)->getType()->isPointerTy())
    return nullptr;
  // The loader would resize a store to a relocated field, but not the helper's.
  if (any_of(getChoices(Call.getArgOperand(0)), isRelocatedAddress))
    return nullptr;
  const auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  if (!Size || !Size->getValue().isPowerOf2() ||
      Size->getValue().ugt(
          getVerifiedAlignment(Call.getArgOperand(0), Call.getDataLayout())
              .value()))
    return nullptr;
  // The helper writes to nothing else, and a store must not hide that mistake.
  if (!PointerKinds()
           .getPossibleKinds(Call.getArgOperand(0))
           .without(getOwnKinds())
           .empty())
    return nullptr;
  return IntegerType::get(Call.getContext(), Size->getZExtValue() * 8);
}

void bpf::replaceRead(CallInst &Read, Value &Number) {
  IRBuilder<> B(&Read);
  Align Bytes(Number.getType()->getIntegerBitWidth() / 8);
  Value *Target = Read.getArgOperand(0), *Stored = &Number;
  if (auto *Variable = dyn_cast<AllocaInst>(Target);
      Variable && Variable->getAllocatedType()->isPointerTy() && Bytes == 8)
    Stored = B.CreateIntToPtr(Stored, Variable->getAllocatedType());
  B.CreateAlignedStore(Stored, Target, Bytes);
  Read.eraseFromParent();
}

void bpf::eraseIfUnused(AllocaInst &Variable) {
  if (!onlyUsedByLifetimeMarkers(&Variable))
    return;
  while (!Variable.use_empty())
    cast<Instruction>(Variable.user_back())->eraseFromParent();
  Variable.eraseFromParent();
}

void bpf::promoteToRegisters(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
}
