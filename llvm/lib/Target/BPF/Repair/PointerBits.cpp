//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Truncation takes no instruction, so the verifier would still see a pointer
// where a program hashes or stores its low half. A 32-bit move makes a number.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Repair/Repairs.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static bool isTruncatedPointer(Instruction &I, PointerKinds &Kinds) {
  if (!I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() > 32)
    return false;
  if (isa<LoadInst>(I))
    return Kinds.getKind(I.getOperand(0)) == PointerKind::Context &&
           loadsPacketPointer(cast<LoadInst>(I));
  Value *Pointer;
  return match(&I, m_TruncOrSelf(m_PtrToInt(m_Value(Pointer)))) &&
         !Kinds.getPossibleKinds(Pointer).without({PointerKind::Arena}).empty();
}

/// The verifier subtracts and compares pointers at any width.
static bool needsNumber(const Use &U) {
  const auto *User = cast<Instruction>(U.getUser());
  // Only the stack would have to remember a part of a pointer.
  if (const auto *Store = dyn_cast<StoreInst>(User);
      Store && PointerKinds().getKind(Store->getPointerOperand()) ==
                   PointerKind::MapValue)
    return false;
  if (isa<ICmpInst>(User) || User->getOpcode() == Instruction::Sub)
    return false;
  // A field of the context is the whole pointer, and may be used as one.
  return !isa<LoadInst>(U) ||
         (isa<BinaryOperator>(User) &&
          !match(User, m_Add(m_Value(), m_Constant()))) ||
         (isa<ReturnInst>(User) && !User->getFunction()->hasLocalLinkage());
}

void bpf::repairTruncatedPointers(Function &F, Repairer &R) {
  for (Instruction *Half :
       findInstructions<Instruction>(F, [&](Instruction &I) {
         return isTruncatedPointer(I, R.Kinds) && any_of(I.uses(), needsNumber);
       })) {
    R.remark(*Half, "TruncatedPointer",
             "made a number of a pointer's low bits");
    IRBuilder<> B(Half->getNextNode());
    B.SetCurrentDebugLocation(Half->getDebugLoc());
    auto Uses = to_vector(make_pointer_range(Half->uses()));
    Value *Number = createAssembly(B, Half->getType(), "$0 = $1", "=w,w", Half);
    for (Use *U : Uses)
      if (needsNumber(*U))
        R.replace(*U, Number);
  }
}
