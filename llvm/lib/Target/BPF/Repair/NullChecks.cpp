//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier allows no arithmetic on a pointer that may be null, even if the
// result is used only after the check. The optimizer hoists such arithmetic out
// of loops and branches; this puts it back.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

/// The pointer that \p C shows not to be null, if any.
static Value *getCheckedPointer(const Comparison &C) {
  return C.Predicate == CmpInst::ICMP_NE && isa<ConstantPointerNull>(C.RHS)
             ? C.LHS
             : nullptr;
}

static bool isChecked(const Use &U, const Value *Pointer,
                      ArrayRef<BasicBlockEdge> Checks,
                      const DominatorTree &DT) {
  SmallVector<Comparison, 2> Assumed;
  findAssumedComparisons(Position::ofUse(U), Assumed);
  return is_contained(map_range(Assumed, getCheckedPointer), Pointer) ||
         any_of(Checks, [&](BasicBlockEdge E) { return DT.dominates(E, U); });
}

/// Appends the uses, below a check, of what \p GEP computes above it. Returns
/// false if there is a use above the check too.
static bool findCheckedUses(GetElementPtrInst &GEP, const Value *Pointer,
                            ArrayRef<BasicBlockEdge> Checks,
                            const DominatorTree &DT,
                            SmallVectorImpl<Use *> &Uses) {
  return all_of(GEP.uses(), [&](Use &U) {
    if (isChecked(U, Pointer, Checks, DT))
      return Uses.push_back(&U), true;
    auto *Next = dyn_cast<GetElementPtrInst>(U.getUser());
    return Next && findCheckedUses(*Next, Pointer, Checks, DT, Uses);
  });
}

/// Whether the verifier may take \p Pointer for one that can be null. What
/// comes out of a buffer is a mere number to it. Arithmetic on the packet must
/// stay in one piece, since each sum needs a check of its own.
static bool mayBeNullPointer(Value *Pointer, Repairer &R) {
  SmallVector<const Value *> Origins;
  return !Pointer->getType()->getPointerAddressSpace() &&
         R.Kinds.getKind(Pointer) != PointerKind::Packet &&
         findOrigins(Pointer, Origins) && any_of(Origins, [&](const Value *V) {
           auto *Load = dyn_cast<LoadInst>(V);
           return isa<CallBase, Argument>(V) ||
                  (Load && !R.Kinds.getPossibleKinds(Load->getPointerOperand())
                                .contains(PointerKind::Stack));
         });
}

static Value *copyArithmetic(Value *V, Value *Pointer, IRBuilderBase &Builder) {
  // The barrier keeps machine passes from hoisting it again.
  if (V == Pointer || !isa<GetElementPtrInst>(V))
    return createPassthrough(Builder, V);
  Instruction *Copy = cast<Instruction>(V)->clone();
  Copy->setOperand(0, copyArithmetic(Copy->getOperand(0), Pointer, Builder));
  return Builder.Insert(Copy);
}

/// Finds the edges on which each pointer that has arithmetic is not null.
static MapVector<Value *, SmallVector<BasicBlockEdge, 1>>
findChecks(Function &F) {
  MapVector<Value *, SmallVector<BasicBlockEdge, 1>> Checks;
  for (Instruction &I : instructions(F))
    if (isa<ICmpInst>(I) && isa<ConstantPointerNull>(I.getOperand(1)) &&
        !isa<Constant>(I.getOperand(0)) &&
        any_of(I.getOperand(0)->users(), IsaPred<GetElementPtrInst>))
      Checks.try_emplace(I.getOperand(0));
  for (auto [C, Edge] : findBranchComparisons(F))
    if (auto *Found = Checks.find(getCheckedPointer(C)); Found != Checks.end())
      Found->second.push_back(Edge);
  return Checks;
}

/// Computes the value of \p U anew, where only the paths that use it go.
static void sink(Use &U, Value *Pointer, Repairer &R) {
  Value *Old = U.get();
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  if (Phi && isa<BranchInst>(Phi->getIncomingBlock(U)->getTerminator()) &&
      !Phi->getIncomingBlock(U)->getUniqueSuccessor())
    SplitKnownCriticalEdge(
        Phi->getIncomingBlock(U)->getTerminator(),
        GetSuccessorNumber(Phi->getIncomingBlock(U), Phi->getParent()));
  R.remark(*cast<Instruction>(Old), "MovedBelowNullCheck",
           "moved arithmetic on a pointer below its null check");
  IRBuilder<> Builder(getInsertionPoint(U));
  R.replace(U, copyArithmetic(Old, Pointer, Builder));
}

static SmallVector<std::pair<Use *, Value *>> findHoisted(Function &F,
                                                          Repairer &R) {
  SmallVector<std::pair<Use *, Value *>> Hoisted;
  SmallPtrSet<Use *, 8> Seen;
  for (auto &[Pointer, Edges] : findChecks(F)) {
    const DominatorTree &DT = R.FAM.getResult<DominatorTreeAnalysis>(F);
    for (Use &U : Pointer->uses()) {
      auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
      SmallVector<Use *> Uses;
      if (GEP && !isChecked(U, Pointer, Edges, DT) &&
          findCheckedUses(*GEP, Pointer, Edges, DT, Uses) &&
          mayBeNullPointer(Pointer, R))
        for (Use *Checked : Uses)
          if (Seen.insert(Checked).second)
            Hoisted.emplace_back(Checked, Pointer);
    }
  }
  return Hoisted;
}

void bpf::repairNullChecks(Function &F, Repairer &R) {
  // A select computes both its operands before it branches.
  SmallSetVector<SelectInst *, 4> Selects;
  SmallVector<std::pair<Use *, Value *>> Hoisted = findHoisted(F, R);
  for (auto [U, Pointer] : Hoisted)
    if (auto *Select = dyn_cast<SelectInst>(U->getUser()))
      Selects.insert(Select);
  for (SelectInst *Select : Selects)
    R.retire(convertToBranches(*Select));
  if (!Selects.empty()) {
    R.commit(F);
    Hoisted = findHoisted(F, R);
  }
  for (auto [U, Pointer] : Hoisted)
    sink(*U, Pointer, R);
}
