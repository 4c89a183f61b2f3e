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

static bool isFilledInPart(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (isa<GetElementPtrInst>(I))
      return isFilledInPart(*I);
    const auto *Call = dyn_cast<CallBase>(I);
    return Call && any_of(getSizeArguments(*Call), [&](SizeArgument Size) {
             return Size.Index == U.getOperandNo() + 1 &&
                    !isa<Constant>(Call->getArgOperand(Size.Index));
           });
  });
}

static bool isIndexed(const Value &Pointer) {
  return any_of(Pointer.users(), [](const User *I) {
    if (const auto *Step = dyn_cast<GetElementPtrInst>(I))
      return !Step->hasAllConstantIndices() || isIndexed(*Step);
    return isa<PHINode, SelectInst>(I);
  });
}

/// \p Count tells how many bytes of a variable are to start as zeros.
static void clearStarts(Function &F,
                        function_ref<uint64_t(AllocaInst &)> Count) {
  SmallVector<std::pair<AllocaInst *, uint64_t>> Arrays;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca())
      if (uint64_t Size = Count(*Variable))
        Arrays.push_back({Variable, Size});
  for (auto [Array, Size] : Arrays) {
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
                        Size, Array->getAlign(), /*isVolatile=*/true);
  }
}

void bpf::clearArrays(Function &F) {
  clearStarts(F, [](AllocaInst &Variable) -> uint64_t {
    return isIndexed(Variable) || isFilledInPart(Variable)
               ? *Variable.getAllocationSize(Variable.getDataLayout())
               : uint64_t(0);
  });
}

void bpf::touchBuffers(Function &F) {
  clearStarts(F, [](AllocaInst &Variable) { return isFilledInPart(Variable); });
}
