//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A choice within one object stays, since it has an offset.
//
//===----------------------------------------------------------------------===//

#include "Recover/Unmerge.h"
#include "Repair/Repairs.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

static bool mixesObjects(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return count_if(Objects, IsaPred<GlobalVariable, AllocaInst, CallBase>) > 1;
}

/// \p Access is replaced by a copy before each of \p Ends, with one of \p
/// Pointers.
static void distribute(Instruction &Access, ArrayRef<Instruction *> Ends,
                       ArrayRef<Value *> Pointers) {
  PHINode *Result = nullptr;
  if (isa<LoadInst>(Access))
    Result = PHINode::Create(Access.getType(), Ends.size(), "",
                             Access.getParent()->begin());
  for (auto [End, Pointer] : zip_equal(Ends, Pointers)) {
    Instruction *Copy = Access.clone();
    Copy->insertBefore(End->getIterator());
    Copy->setOperand(isa<StoreInst>(Access), Pointer);
    if (Result)
      Result->addIncoming(Copy, End->getParent());
  }
  if (Result)
    Access.replaceAllUsesWith(Result);
  Access.eraseFromParent();
}

/// Whether \p Load may run on each edge into its block instead.
static bool canHoist(LoadInst &Load, PHINode &Choice) {
  return Choice.getParent() == Load.getParent() &&
         Choice.getNumIncomingValues() > 1 &&
         none_of(Choice.operand_values(), IsaPred<ConstantData>) &&
         all_of(Choice.blocks(),
                [&](BasicBlock *From) {
                  return isa<BranchInst>(From->getTerminator()) &&
                         count(Choice.blocks(), From) == 1;
                }) &&
         none_of(make_range(Load.getParent()->begin(), Load.getIterator()),
                 [](const Instruction &I) { return I.mayHaveSideEffects(); });
}

/// Whether \p Cursor steps through the object that it has chosen.
static bool isWalked(const PHINode &Cursor) {
  return any_of(Cursor.operand_values(), [&](const Value *Next) {
    return getUnderlyingObject(Next) == &Cursor;
  });
}

/// The object, its size and the offset then change at one join, where the
/// prover relates them.
static void branchForObjects(Function &F) {
  SmallVector<SelectInst *> Choices;
  for (Instruction &I : instructions(F))
    if (isa<SelectInst>(I) && I.getType()->isPointerTy() && !I.use_empty() &&
        mixesObjects(&I))
      Choices.push_back(cast<SelectInst>(&I));
  for (SelectInst *Choice : Choices)
    bpf::convertToBranches(*Choice);
}

void bpf::unmergeAccesses(Function &F) {
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(F))
    if (const Value *Pointer = getLoadStorePointerOperand(&I);
        isa_and_nonnull<SelectInst, PHINode>(Pointer) && mixesObjects(Pointer))
      Accesses.push_back(&I);
  for (Instruction *Access : Accesses) {
    Value *Pointer = getLoadStorePointerOperand(Access);
    if (auto *Choice = dyn_cast<SelectInst>(Pointer)) {
      // A walk from there needs to know what its first byte was.
      if (any_of(Choice->users(), IsaPred<PHINode>))
        continue;
      Instruction *Then, *Else;
      SplitBlockAndInsertIfThenElse(Choice->getCondition(), Access, &Then,
                                    &Else);
      distribute(*Access, {Then, Else},
                 {Choice->getTrueValue(), Choice->getFalseValue()});
    } else if (auto *Phi = cast<PHINode>(Pointer);
               isa<LoadInst>(Access) && !isWalked(*Phi) &&
               canHoist(*cast<LoadInst>(Access), *Phi)) {
      SmallVector<Instruction *> Ends;
      for (unsigned N = 0; N < Phi->getNumIncomingValues(); ++N) {
        if (BasicBlock *From = Phi->getIncomingBlock(N);
            !From->getSingleSuccessor())
          SplitCriticalEdge(From, Phi->getParent());
        Ends.push_back(Phi->getIncomingBlock(N)->getTerminator());
      }
      distribute(*Access, Ends, to_vector_of<Value *>(Phi->operand_values()));
    }
  }
  branchForObjects(F);
}
