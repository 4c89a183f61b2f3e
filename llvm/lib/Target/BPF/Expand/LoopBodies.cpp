//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tools for making a function of a loop's body.
//
//===----------------------------------------------------------------------===//

#include "Expand/LoopBodies.h"
#include "Expand/Functions.h"
#include "Kernel/Helpers.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

void bpf::encloseLoop(Loop &L, DominatorTree &Dominators, LoopInfo &Loops) {
  for (Loop *Part : L.getLoopsInPreorder())
    if (!Part->getLoopPreheader())
      InsertPreheaderForLoop(Part, &Dominators, &Loops, nullptr, false);
  if (!L.getLoopLatch()) {
    SmallVector<BasicBlock *> Latches;
    L.getLoopLatches(Latches);
    if (none_of(Latches, [](BasicBlock *BB) {
          return isa<CallBrInst, IndirectBrInst>(BB->getTerminator());
        }))
      SplitBlockPredecessors(L.getHeader(), Latches, "", &Dominators, &Loops);
  }
  formLCSSARecursively(L, Dominators, &Loops, nullptr);
}

/// Whether code that does not name the variable may come by \p Address.
static bool escapes(const Value &Address) {
  return any_of(Address.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (const auto *Call = dyn_cast<CallBase>(I))
      return !bpf::getHelperNumber(*Call) &&
             !Call->doesNotCapture(U.getOperandNo());
    if (isa<GetElementPtrInst>(I))
      return escapes(*I);
    return isa<StoreInst>(I) ? U.getOperandNo() == 0
                             : !isa<LoadInst, ICmpInst>(I);
  });
}

/// Whether nothing touches memory between \p L and \p Marker.
static bool followsLoop(const Instruction &Marker, const Loop &L) {
  const BasicBlock &BB = *Marker.getParent();
  return all_of(predecessors(&BB),
                [&](const BasicBlock *From) { return L.contains(From); }) &&
         all_of(make_range(BB.begin(), Marker.getIterator()),
                [](const auto &I) {
                  return I.isLifetimeStartOrEnd() || !I.mayReadOrWriteMemory();
                });
}

SmallSetVector<AllocaInst *, 4> bpf::findLocalVariables(const Loop &L) {
  auto IsInside = [&](User *U) { return L.contains(cast<Instruction>(U)); };
  SmallSetVector<AllocaInst *, 4> Local;
  for (Instruction &I : L.getHeader()->getParent()->getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && any_of(I.users(), IsaPred<LifetimeIntrinsic>) &&
        any_of(I.users(), IsInside) && all_of(I.users(), [&](User *U) {
          // On its way out of the loop, the variable lives on for a while.
          const auto *Marker = dyn_cast<LifetimeIntrinsic>(U);
          return IsInside(U) ||
                 (Marker &&
                  Marker->getIntrinsicID() == Intrinsic::lifetime_end &&
                  (followsLoop(*Marker, L) || !escapes(I)));
        }))
      Local.insert(Variable);
  return Local;
}

void bpf::dropLifetime(AllocaInst &Variable) {
  for (User *U : make_early_inc_range(Variable.users()))
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
      Marker->eraseFromParent();
}

void bpf::dropLifetimes(SmallVector<Value *> Values, const Loop &L) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : make_filter_range(*BB, IsaPred<LifetimeIntrinsic>))
      Values.push_back(I.getOperand(0));
  for (Value *Variable : make_filter_range(Values, IsaPred<AllocaInst>))
    dropLifetime(*cast<AllocaInst>(Variable));
}

void bpf::describeMovedCode(Function &Routine) {
  SmallVector<std::pair<Instruction *, DILocation *>> Lines;
  for (Instruction &I : instructions(Routine)) {
    I.dropDbgRecords();
    if (I.isUsedByMetadata())
      ValueAsMetadata::handleRAUW(&I, PoisonValue::get(I.getType()));
    I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    updateLoopMetadataDebugLocations(I, [](Metadata *Option) {
      return isa<DILocation>(Option) ? nullptr : Option;
    });
    if (DILocation *Line = I.getDebugLoc())
      Lines.push_back({&I, Line});
  }
  describeRoutine(Routine);
  LLVMContext &Ctx = Routine.getContext();
  for (auto [I, Line] : Lines)
    I->setDebugLoc(
        DILocation::get(Ctx, Line->getLine(), Line->getColumn(),
                        DILexicalBlockFile::get(Ctx, Routine.getSubprogram(),
                                                Line->getFile(), 0)));
}
