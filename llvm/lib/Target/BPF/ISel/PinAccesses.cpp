//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keeps the width and order of accesses through instruction selection.
//
//===----------------------------------------------------------------------===//

#include "ISel/PinAccesses.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Contexts.h"
#include "Kernel/Limits.h"
#include "Support/Options.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

/// The combiner would narrow a store that replaces some bytes of a field, or
/// merge it with its neighbour. The context takes a field only as declared.
static bool needsDeclaredWidth(StoreInst &Store, PointerKinds &Kinds) {
  PointerKindSet Possible = Kinds.getPossibleKinds(Store.getPointerOperand());
  if (Possible.getKind() == PointerKind::Context)
    return true;
  // The loader resizes a whole field.
  return (Possible.overlaps(getRewrittenKinds()) ||
          isRelocatedAddress(Store.getPointerOperand())) &&
         replacesSomeBytes(Store);
}

/// A copy of several fields of the context must take them one by one.
static bool needsWords(Value *Pointer, uint64_t Size, bool Writes,
                       Function &F) {
  APInt Offset(64, 0);
  if (Size < 8 || Size > MaxStackSize || F.arg_empty() ||
      Pointer->stripAndAccumulateConstantOffsets(F.getDataLayout(), Offset,
                                                 true) != F.getArg(0))
    return false;
  std::optional<ProgramKind> Kind = getProgramKind(F.getSection().ltrim('?'));
  auto Allows = [&](unsigned Width) {
    for (uint64_t At = 0; At + Width <= Size; At += Width)
      if (!accessContext(*Kind,
                         {Offset.getSExtValue() + int64_t(At), Width, Writes},
                         NewestKernel))
        return false;
    return true;
  };
  return Kind && !Allows(8) && Allows(4);
}

static void narrowContextCopy(Instruction &I) {
  constexpr Align Word = Align::Constant<4>();
  Function &F = *I.getFunction();
  if (auto *Load = dyn_cast<LoadInst>(&I);
      Load && Load->isSimple() && Load->getType()->isIntegerTy(64) &&
      needsWords(Load->getPointerOperand(), 8, false, F))
    Load->setAlignment(std::min(Load->getAlign(), Word));
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  if (const auto *Size =
          Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
      Size &&
      (needsWords(Copy->getRawSource(), Size->getZExtValue(), false, F) ||
       needsWords(Copy->getRawDest(), Size->getZExtValue(), true, F))) {
    Copy->setSourceAlignment(
        std::min(Copy->getSourceAlign().valueOrOne(), Word));
    Copy->setDestAlignment(std::min(Copy->getDestAlign().valueOrOne(), Word));
  }
}

/// The combiner would make one load of a choice between two.
static void keepLoadsApart(SelectInst &Choice, PointerKinds &Kinds) {
  auto StripCasts = [](Value *V) {
    while (auto *Cast = dyn_cast<CastInst>(V))
      V = Cast->getOperand(0);
    return V;
  };
  Value *Arms[] = {StripCasts(Choice.getTrueValue()),
                   StripCasts(Choice.getFalseValue())};
  // An inner choice may have become a load by then.
  if (!all_of(Arms, IsaPred<LoadInst, SelectInst>))
    return;
  for (Value *Arm : Arms)
    if (auto *Load = dyn_cast<LoadInst>(Arm);
        Load && (Kinds.getPossibleKinds(Load->getPointerOperand())
                     .overlaps(getRewrittenKinds()) ||
                 isRelocatedAddress(Load->getPointerOperand())))
      Load->setVolatile(true);
}

static void copyInOrder(MemCpyInst &Copy, uint64_t Size) {
  IRBuilder<> B(&Copy);
  uint64_t Width =
      std::min({Copy.getDestAlign().valueOrOne().value(),
                Copy.getSourceAlign().valueOrOne().value(), uint64_t(8)});
  for (uint64_t Offset = 0; Offset != Size; Offset += Width) {
    Width = std::min(Width, bit_floor(Size - Offset));
    auto At = [&](Value *Base) {
      return B.CreatePtrAdd(Base, B.getInt64(Offset));
    };
    Value *Piece =
        B.CreateAlignedLoad(B.getIntNTy(Width * 8), At(Copy.getRawSource()),
                            Align(Width), /*isVolatile=*/true);
    B.CreateAlignedStore(Piece, At(Copy.getRawDest()), Align(Width),
                         /*isVolatile=*/true);
  }
}

PreservedAnalyses PinAccessesPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  PointerKinds Kinds;
  SmallVector<MemCpyInst *> Copies;
  for (Instruction &I : instructions(F)) {
    narrowContextCopy(I);
    if (auto *Choice = dyn_cast<SelectInst>(&I))
      keepLoadsApart(*Choice, Kinds);
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && needsDeclaredWidth(*Store, Kinds)) {
      Store->setVolatile(true);
      if (replacesSomeBytes(*Store))
        FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
          return OptimizationRemark("bpf-verifier", "DeclaredWidth", Store)
                 << "kept the declared width of a store that changes part of a "
                    "field";
        });
    }
    if (auto *Copy = dyn_cast<MemCpyInst>(&I); Copy && expandsMemcpyInOrder())
      Copies.push_back(Copy);
  }
  for (MemCpyInst *Copy : Copies)
    if (const auto *Size = dyn_cast<ConstantInt>(Copy->getLength())) {
      copyInOrder(*Copy, Size->getZExtValue());
      Copy->eraseFromParent();
    }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
