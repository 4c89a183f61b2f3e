//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a pointer fails its check, the verifier marks its register as lying
// past the packet's end. Linux 6.12 and older keep the mark when the pointer
// moves back, take the next check to fail too, and delete the code behind it. A
// check of a copy marks only the copy, and if it passes, serves both.
//
//===----------------------------------------------------------------------===//

#include "Repair/Repairs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

static bool checksPacket(Value *V, PointerKinds &Kinds) {
  std::optional<Comparison> C = matchComparison(V);
  return C && CmpInst::isUnsigned(C->Predicate) &&
         C->Source->getDataLayout().getTypeSizeInBits(C->LHS->getType()) ==
             64 &&
         Kinds.getPossibleKinds(C->LHS).contains(PointerKind::Packet) &&
         Kinds.getPossibleKinds(C->RHS).contains(PointerKind::Packet);
}

/// Whether the user of \p U may move it back, or nothing if it does not pass it
/// on.
static std::optional<bool> mayMoveBack(const Use &U, Repairer &R) {
  auto *I = cast<Instruction>(U.getUser());
  auto MayBeNegative = [&](Value *Step) {
    return !R.Truth.getRange(Step, {I->getParent()}).isAllNonNegative();
  };
  if (isa<PHINode, SelectInst, IntToPtrInst, PtrToIntInst>(I) ||
      getCopiedValue(I) == U)
    return false;
  if (I->getOpcode() == Instruction::Add)
    return MayBeNegative(I->getOperand(1 - U.getOperandNo()));
  if (U.getOperandNo())
    return std::nullopt;
  if (isa<GetElementPtrInst>(I))
    return any_of(drop_begin(I->operand_values()), MayBeNegative);
  // The difference of two pointers is a number.
  if (I->getOpcode() == Instruction::Sub &&
      !isa<PtrToIntInst>(I->getOperand(1)))
    return true;
  return std::nullopt;
}

/// Whether a pointer before \p Failed may be checked after \p Short.
static bool isCheckedFurtherBack(Value *Failed, BasicBlock *Short,
                                 Repairer &R) {
  constexpr size_t MostVisited = 256;
  // With each value, whether it may have moved back.
  SmallSetVector<PointerIntPair<Value *, 1, bool>, 16> Reached;
  Reached.insert({Failed, false});
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    auto [V, IsBack] = Reached[Next];
    if (Next == MostVisited)
      return true;
    for (Use &U : V->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (std::optional<bool> MovesBack = mayMoveBack(U, R))
        Reached.insert({I, IsBack || *MovesBack});
      else if (IsBack && checksPacket(I, R.Kinds) &&
               isPotentiallyReachable(Short, I->getParent()))
        return true;
    }
  }
  return false;
}

static void checkCopy(const Comparison &C, Repairer &R) {
  R.remark(*C.Source, "CheckedCopy",
           "checked a copy of a pointer that moves back if it is past the "
           "packet's end");
  Type *Ty = C.LHS->getType();
  Value *Copy = IRBuilder<>(C.Source).CreateCall(
      InlineAsm::get(FunctionType::get(Ty, Ty, false), "", "=r,0",
                     /*hasSideEffects=*/true),
      C.LHS);
  C.Source->replaceUsesOfWith(C.LHS, Copy);
  R.retire(Copy);
}

void bpf::keepFailedChecksApart(Function &F, Repairer &R) {
  for (BasicBlock &BB : F) {
    auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
    if (!Branch || !Branch->isConditional())
      continue;
    for (unsigned Side : {0, 1}) {
      SmallVector<Comparison, 2> Assumed;
      findAssumedComparisons(Position::onEdge(&BB, Branch->getSuccessor(Side)),
                             Assumed);
      for (Comparison C : Assumed) {
        if (!C.Source || !checksPacket(C.Source, R.Kinds))
          continue;
        if (ICmpInst::isGT(CmpInst::getStrictPredicate(C.Predicate)))
          C = C.swapped();
        if (isCheckedFurtherBack(C.LHS, Branch->getSuccessor(!Side), R))
          checkCopy(C, R);
      }
    }
  }
}
