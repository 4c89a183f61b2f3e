//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before Linux 6.2 the verifier does not know that a record of a ring buffer,
// once checked, is not null. At a second test it also follows the way that
// skips the release, and reports a leak. It does follow a flag.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Repair/Repairs.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::bpf;

static SmallVector<ICmpInst *> findNullTests(Value &Record) {
  SmallVector<ICmpInst *> Tests;
  for (User *U : Record.users())
    if (auto *Test = dyn_cast<ICmpInst>(U);
        Test && Test->isEquality() &&
        isa<ConstantPointerNull>(Test->getOperand(1)))
      Tests.push_back(Test);
  return Tests;
}

/// Replaces each of \p Later by the way that the branch on \p First has gone.
static void repeatOutcome(ICmpInst &First, ArrayRef<ICmpInst *> Later,
                          Repairer &R) {
  auto *Branch = cast<BranchInst>(First.user_back());
  Type *Flag = Type::getInt64Ty(First.getContext());
  SSAUpdater Held;
  Held.Initialize(Flag, "held");
  BasicBlock *Ways[2];
  for (unsigned Side : {0, 1}) {
    Ways[Side] = SplitKnownCriticalEdge(Branch, Side);
    Held.AddAvailableValue(Ways[Side], ConstantInt::get(Flag, Side == 0));
  }
  for (ICmpInst *Test : Later) {
    R.remark(*Test, "NullCheckRemembered",
             "tested a flag in place of a record that was checked before");
    R.replace(*Test, IRBuilder<>(Test).CreateICmp(
                         Test->getPredicate() == First.getPredicate()
                             ? CmpInst::ICMP_NE
                             : CmpInst::ICMP_EQ,
                         Held.GetValueInMiddleOfBlock(Test->getParent()),
                         ConstantInt::get(Flag, 0)));
  }
  for (BasicBlock *Way : Ways)
    TryToSimplifyUncondBranchFromEmptyBlock(Way);
}

void bpf::rememberReservations(Function &F, Repairer &R) {
  if (kernelHas(Capability::TrustedPointers))
    return;
  bool Changed = false;
  for (CallInst *Record : findInstructions<CallInst>(F, [](CallInst &Call) {
         return getHelper(&Call) == RingbufReserve;
       })) {
    SmallVector<ICmpInst *> Tests = findNullTests(*Record);
    if (Tests.size() < 2)
      continue;
    DominatorTree Dominators(F);
    auto *First = find_if(Tests, [&](ICmpInst *Test) {
      auto *Branch =
          Test->hasOneUse() ? dyn_cast<BranchInst>(Test->user_back()) : nullptr;
      return Branch && !all_equal(Branch->successors()) &&
             all_of(Tests, [&](ICmpInst *Other) {
               return Other == Test ||
                      Dominators.properlyDominates(Branch->getParent(),
                                                   Other->getParent());
             });
    });
    if (First == Tests.end())
      continue;
    std::swap(*First, Tests.front());
    repeatOutcome(*Tests.front(), ArrayRef(Tests).drop_front(), R);
    Changed = true;
  }
  if (!Changed)
    return;
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB);
  EliminateUnreachableBlocks(F);
}
