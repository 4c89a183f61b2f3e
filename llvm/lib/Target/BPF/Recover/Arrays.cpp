//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The zeros are volatile, since the program may seem to write over them.
//
//===----------------------------------------------------------------------===//

#include "Recover/Arrays.h"
#include "Kernel/Helpers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isIndexed(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (const auto *Step = dyn_cast<GetElementPtrInst>(I))
      return !Step->hasAllConstantIndices() || isIndexed(*Step);
    const auto *Call = dyn_cast<CallBase>(I);
    return isa<PHINode, SelectInst>(I) ||
           (Call && any_of(getSizeArguments(*Call), [&](SizeArgument Size) {
              return Size.Index == U.getOperandNo() + 1 &&
                     !isa<Constant>(Call->getArgOperand(Size.Index));
            }));
  });
}

void bpf::clearArrays(Function &F) {
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca() && isIndexed(I))
      Arrays.push_back(Variable);
  for (AllocaInst *Array : Arrays) {
    SmallVector<Instruction *, 1> Births;
    for (User *U : Array->users())
      if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U);
          Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start)
        Births.push_back(Marker);
    if (Births.empty())
      Births.push_back(Array);
    for (Instruction *Birth : Births)
      IRBuilder<>(Birth->getNextNode())
          .CreateMemSet(Array,
                        ConstantInt::get(Type::getInt8Ty(F.getContext()), 0),
                        *Array->getAllocationSize(F.getDataLayout()),
                        Array->getAlign(), /*isVolatile=*/true);
  }
}
