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
#include "Support/Options.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static bool replacesSomeBytes(const StoreInst &Store) {
  return match(Store.getValueOperand(),
               m_c_Or(m_And(m_Load(m_Value()), m_ConstantInt()), m_Value()));
}

/// The combiner would narrow a store that replaces some bytes of a field, or
/// merge it with its neighbour. The context takes a field only as declared.
static bool needsDeclaredWidth(StoreInst &Store, PointerKinds &Kinds) {
  PointerKindSet Possible = Kinds.getPossibleKinds(Store.getPointerOperand());
  if (Possible.getKind() == PointerKind::Context)
    return true;
  return Possible.overlaps(getRewrittenKinds()) && replacesSomeBytes(Store);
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
