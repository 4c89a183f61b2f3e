//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier does not know that a pointer into the packet is not null, nor
// before Linux 6.2 a ring buffer's record that has been checked. At a test it
// also follows the way that cannot be taken. It does follow a flag.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Repair/Repairs.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::bpf;

static SmallVector<ICmpInst *> findNullTests(Value &Pointer) {
  SmallVector<ICmpInst *> Tests;
  for (User *U : Pointer.users())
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

/// Else a second test would seem a way to skip the release.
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

/// A number that is zero just where \p Pointer is null. All that it chooses
/// among are null or known not to be.
static Value *buildFlag(Value *Pointer, DenseMap<Value *, Value *> &Flags) {
  Type *Ty = Type::getInt64Ty(Pointer->getContext());
  if (Value *Known = Flags.lookup(Pointer))
    return Known;
  if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Value *IfTrue = buildFlag(Select->getTrueValue(), Flags),
          *IfFalse = buildFlag(Select->getFalseValue(), Flags);
    return Flags[Select] = IRBuilder<>(Select).CreateSelect(
               Select->getCondition(), IfTrue, IfFalse);
  }
  auto *Phi = dyn_cast<PHINode>(Pointer);
  if (!Phi)
    return ConstantInt::get(Ty, !isa<ConstantData>(Pointer));
  PHINode *Flag = IRBuilder<>(Phi).CreatePHI(Ty, Phi->getNumIncomingValues());
  Flags[Phi] = Flag;
  for (auto [Input, From] : zip(Phi->incoming_values(), Phi->blocks()))
    Flag->addIncoming(buildFlag(Input, Flags), From);
  return Flag;
}

/// Whether a pointer that has no test of its own is null on a way on which \p
/// Header is not, as with the headers of IPv4 and IPv6.
static bool excludesAnother(PHINode &Header) {
  return any_of(Header.getParent()->phis(), [&](PHINode &Other) {
    return findNullTests(Other).empty() &&
           any_of(Header.blocks(), [&](BasicBlock *From) {
             return isa<ConstantPointerNull>(
                        Other.getIncomingValueForBlock(From)) &&
                    !isa<Constant>(Header.getIncomingValueForBlock(From));
           });
  });
}

void bpf::flagOptionalHeaders(Function &F, Repairer &R) {
  SmallVector<PHINode *> Headers;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      if (any_of(Phi.incoming_values(), IsaPred<ConstantPointerNull>) &&
          !findNullTests(Phi).empty() && excludesAnother(Phi) &&
          R.Kinds.getKind(&Phi) == PointerKind::Packet &&
          all_of(getChoices(&Phi), [&](Value *Choice) {
            return isKnownNonZero(Choice, F.getDataLayout());
          }))
        Headers.push_back(&Phi);
  DenseMap<Value *, Value *> Flags;
  for (PHINode *Header : Headers)
    for (ICmpInst *Test : findNullTests(*Header)) {
      R.remark(*Test, "HeaderFlagged",
               "tested a flag in place of a pointer into the packet");
      Value *Flag = buildFlag(Header, Flags);
      R.replace(*Test, IRBuilder<>(Test).CreateICmp(
                           Test->getPredicate(), Flag,
                           Constant::getNullValue(Flag->getType())));
    }
}
