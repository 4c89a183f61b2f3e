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

#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace llvm::bpf;

static bool checksPacket(Value *V, PointerKinds &Kinds) {
  // Any number in memory may be an address, but its copy could lose a bound.
  auto MayBeInPacket = [&](Value *Operand) {
    return Operand->getType()->isPointerTy() || isa<PtrToIntInst>(Operand)
               ? Kinds.getPossibleKinds(Operand).contains(PointerKind::Packet)
               : Operand->getType()->isIntegerTy(64) &&
                     Kinds.getKind(Operand) == PointerKind::Packet;
  };
  std::optional<Comparison> C = matchComparison(V);
  return C && CmpInst::isUnsigned(C->Predicate) && MayBeInPacket(C->LHS) &&
         MayBeInPacket(C->RHS);
}

/// Whether the user of \p U may move it back, or nothing if it does not pass it
/// on.
static std::optional<bool> mayMoveBack(const Use &U, Repairer &R) {
  auto *I = cast<Instruction>(U.getUser());
  auto MayBeNegative = [&](Value *Step) {
    return !R.Truth.getRange(Step, {I->getParent()}).isAllNonNegative();
  };
  if (const auto *Call = dyn_cast<CallBase>(I);
      isa<PHINode, SelectInst, IntToPtrInst, PtrToIntInst>(I) ||
      getCopiedValue(I) == U || (Call && Call->isInlineAsm()))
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

/// Whether the pointer goes on, with its mark, where it cannot be followed.
static bool escapes(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return (Callee && !Callee->isDeclaration()) ||
         (isa<StoreInst, ReturnInst>(U.getUser()) && !U.getOperandNo());
}

/// Whether \p Pointer may be other than the packet's end. That is never a sum,
/// and is passed around everywhere.
static bool mayBeCursor(Value *Pointer, PointerKinds &Kinds) {
  SmallSetVector<const Value *, 8> Sources;
  Sources.insert(Pointer);
  for (size_t Next = 0; Next != Sources.size(); ++Next)
    for (Value *Choice : getChoices(const_cast<Value *>(Sources[Next]))) {
      SmallVector<const Value *> Passed;
      if (auto *Parameter = dyn_cast<Argument>(Choice))
        findPassedValues(*Parameter, Passed);
      else if (isa<CastInst>(Choice))
        Passed.push_back(cast<CastInst>(Choice)->getOperand(0));
      else if (Value *Copied = getCopiedValue(Choice))
        Passed.push_back(Copied);
      else if (auto *Load = dyn_cast<LoadInst>(Choice);
               Load ? Kinds.getPossibleKinds(Load->getPointerOperand())
                          .contains(PointerKind::Stack)
                    : isa<Instruction>(Choice))
        return true;
      Sources.insert_range(Passed);
    }
  return false;
}

/// Whether a pointer before \p Checked may be checked, other than behind one of
/// the edges on which it has \p Passed.
static bool isCheckedFurtherBack(Value *Checked, Instruction &Check,
                                 ArrayRef<BasicBlockEdge> Passed, Repairer &R) {
  constexpr size_t MostVisited = 256;
  const DominatorTree &DT = R.Truth.getDominators(*Check.getFunction());
  while (isa<IntToPtrInst, PtrToIntInst>(Checked) || getCopiedValue(Checked))
    Checked = isa<CastInst>(Checked) ? cast<CastInst>(Checked)->getOperand(0)
                                     : getCopiedValue(Checked);
  if (!isa<Instruction, Argument>(Checked))
    return false;
  // With each value, whether it may have moved back.
  SmallSetVector<PointerIntPair<Value *, 1, bool>, 16> Reached;
  Reached.insert({Checked, false});
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    auto [V, IsBack] = Reached[Next];
    if (Next == MostVisited)
      return true;
    for (Use &U : V->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (any_of(Passed, [&](BasicBlockEdge E) { return DT.dominates(E, U); }))
        continue;
      if (std::optional<bool> MovesBack = mayMoveBack(U, R))
        Reached.insert({I, IsBack || *MovesBack});
      else if (((IsBack && checksPacket(I, R.Kinds)) ||
                (escapes(U) && mayBeCursor(Checked, R.Kinds))) &&
               isPotentiallyReachable(&Check, I, nullptr, &DT))
        return true;
    }
  }
  return false;
}

static void checkCopy(Instruction &Check, Value *Pointer, Repairer &R) {
  R.remark(Check, "CheckedCopy",
           "checked a copy of a pointer that may move back if it is past the "
           "packet's end");
  IRBuilder<> B(&Check);
  Value *Copy = createOpaqueCopy(B, Pointer);
  Check.replaceUsesOfWith(Pointer, Copy);
  R.retire(Copy);
}

void bpf::keepFailedChecksApart(Function &F, Repairer &R) {
  auto Checks = findInstructions<Instruction>(
      F, [&](Instruction &I) { return checksPacket(&I, R.Kinds); });
  if (Checks.empty())
    return;
  // By check and operand, the edges on which that is the lesser.
  DenseMap<std::pair<Value *, Value *>, SmallVector<BasicBlockEdge, 1>> Passed;
  for (auto [C, Edge] : findBranchComparisons(F)) {
    bool IsGreater = ICmpInst::isGT(CmpInst::getStrictPredicate(C.Predicate));
    Passed[{C.Source, IsGreater ? C.RHS : C.LHS}].push_back(Edge);
  }
  for (Instruction *Check : Checks) {
    Comparison C = *matchComparison(Check);
    for (Value *Pointer : {C.LHS, C.RHS})
      if (isCheckedFurtherBack(Pointer, *Check, Passed.lookup({Check, Pointer}),
                               R))
        checkCopy(*Check, Pointer, R);
  }
}
