//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection cannot tell pointers and offsets from other integers.
// This hides from it the few that it would rearrange to the verifier's loss.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Kernel/Capabilities.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// `!a && !b`, for one, would become `(a | b) == 0`.
static void keepAsJump(ICmpInst &Compare, Repairer &R) {
  if (all_of(Compare.users(), IsaPred<BranchInst>) ||
      R.Kinds.getPossibleKinds(Compare.getOperand(0))
          .without({PointerKind::Arena})
          .empty())
    return;
  if (isa<ConstantPointerNull>(Compare.getOperand(1)) &&
      any_of(Compare.users(), [](User *U) { return match(U, m_LogicalOp()); }))
    R.remark(Compare, "SeparateNullCheck", "kept a null check on its own");
  IRBuilder<> Builder(&Compare);
  auto AsInteger = [&](unsigned Index) {
    return Builder.CreatePtrToInt(Compare.getOperand(Index),
                                  Builder.getInt64Ty());
  };
  Value *LHS = AsInteger(0);
  R.replace(Compare, createExactCompare(Builder, Compare.getPredicate(), LHS,
                                        AsInteger(1)));
}

/// `x < 1` would become `x == 0`, from which Linux 6.1 learns no bound.
static void keepOrdered(ICmpInst &Compare, Repairer &R) {
  const APInt *Limit;
  if (Compare.isEquality() || !match(Compare.getOperand(1), m_APInt(Limit)) ||
      !all_of(Compare.users(), IsaPred<BranchInst, SelectInst>) ||
      Compare.getType()->isVectorTy())
    return;
  ConstantRange Region =
      ConstantRange::makeExactICmpRegion(Compare.getPredicate(), *Limit);
  if (!Region.isSingleElement() && !Region.getSingleMissingElement())
    return;
  IRBuilder<> Builder(&Compare);
  R.replace(Compare,
            createExactCompare(Builder, Compare.getPredicate(),
                               Compare.getOperand(0), Compare.getOperand(1)));
}

/// `x < 0 ? p : null` would become `p & (x >> 63)`.
static void keepAsChoice(SelectInst &Select, Repairer &R) {
  for (Use &Choice : drop_begin(Select.operands()))
    if (match(Choice.get(), m_Zero()) &&
        (Select.getType()->isPointerTy() ||
         any_of(Select.operands(), IsaPred<PtrToIntOperator>))) {
      IRBuilder<> Builder(&Select);
      R.replace(Choice, createPassthrough(Builder, Choice));
    }
}

void bpf::keepPointerTests(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy())
      keepAsJump(cast<ICmpInst>(I), R);
    else if (isa<SelectInst>(I) && I.getType()->isIntOrPtrTy())
      keepAsChoice(cast<SelectInst>(I), R);
}

/// Linux 6.1 sees the outcome of a comparison only if the operand that it
/// knows, such as a setting or a CO-RE value, is the second.
static void putKnownSecond(ICmpInst &Compare, Repairer &R) {
  if (!Compare.isRelational() ||
      !Compare.getOperand(0)->getType()->isIntegerTy() ||
      kernelHas(Capability::RangeComparisons) ||
      R.Verifier.isConstantOnEachPath(Compare.getOperand(1)) ||
      !R.Verifier.isConstantOnEachPath(Compare.getOperand(0)))
    return;
  Compare.swapOperands();
  R.Changed = true;
}

void bpf::keepOrderedTests(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      putKnownSecond(*Compare, R);
      keepOrdered(*Compare, R);
    }
}

/// Whether \p Offset is a sum of which some part that \p Varies may be
/// negative.
static bool hasNegativePart(Value *Offset, Position At, Repairer &R,
                            function_ref<bool(Value *)> Varies,
                            unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  auto *I = dyn_cast<Instruction>(Offset);
  // Selection sees one block at a time.
  if (!I || I->getParent() != At.Block || Depth == MaxDepth)
    return false;
  auto IsNegative = [&](Value *Part) {
    return (Varies(Part) &&
            !R.Verifier.getRange(Part, At).isAllNonNegative()) ||
           hasNegativePart(Part, At, R, Varies, Depth + 1);
  };
  Value *X, *Y;
  if (match(I, m_Sub(m_Value(X), m_Value(Y))))
    return Varies(Y) || IsNegative(X);
  if (match(I, m_AddLike(m_Value(X), m_Value(Y))))
    return IsNegative(X) || IsNegative(Y);
  // This is `-1 - x`.
  if (match(I, m_Not(m_Value(X))))
    return Varies(X);
  return (isa<CastInst, FreezeInst>(I) ||
          match(I, m_Shl(m_Value(), m_ConstantInt())) ||
          match(I, m_Mul(m_Value(), m_ConstantInt())) ||
          match(I, m_And(m_Value(), m_LowBitMask()))) &&
         I->getOperand(0)->getType()->isIntegerTy() &&
         hasNegativePart(I->getOperand(0), At, R, Varies, Depth + 1);
}

/// `p + (24 - i)` would become `(p - i) + 24`, whose variable part is negative,
/// and a scaled `i >> 2` a mask, whose bound is looser. Nothing at all may be
/// subtracted from a pointer to the stack.
static bool wouldBeRearranged(GetElementPtrInst &GEP, Value *Index,
                              Repairer &R) {
  if (!Index->getType()->isIntegerTy(64) || isa<Constant>(Index))
    return false;
  bool IsKnown = R.Verifier.isConstantOnEachPath(Index),
       IsStack = R.Kinds.getKind(&GEP) == PointerKind::Stack;
  if (IsKnown && IsStack)
    return match(Index, m_ZExtOrSExtOrSelf(m_Sub(m_Value(), m_Value())));
  // So `container_of` stays one subtraction. It has no constant to move.
  if (IsKnown && match(Index, m_Neg(m_Value())))
    return false;
  if (!IsKnown && match(Index, m_LShr(m_Value(), m_ConstantInt())))
    return !GEP.getSourceElementType()->isIntegerTy(8);
  // Elsewhere, the newest kernels refuse even a negative part that they know.
  return hasNegativePart(Index, {GEP.getParent()}, R, [&](Value *Part) {
    return IsStack ? !R.Verifier.isConstantOnEachPath(Part)
                   : !isa<Constant>(Part);
  });
}

/// `(p + 127) - i` would become an access at 127 from `p - i`, which the newest
/// kernels refuse even where they know `i`.
static bool mayStartBeforeObject(Value *Address, Position At, Repairer &R) {
  APInt Constant(64, 0);
  bool StepsBack = false;
  for (auto *Step = dyn_cast<GEPOperator>(Address);
       Step && !isRelocatedAddress(Step);
       Step = dyn_cast<GEPOperator>(Step->getPointerOperand())) {
    SmallMapVector<Value *, APInt, 4> Scales;
    if (!Step->collectOffset(At.Block->getDataLayout(), 64, Scales, Constant))
      return false;
    StepsBack |=
        !Step->hasNoUnsignedWrap() && any_of(Scales.keys(), [&](Value *Index) {
          return !isMadeFromRelocation(Index) &&
                 R.Verifier.isConstantOnEachPath(Index) &&
                 !R.Verifier.getRange(Index, At).isAllNonNegative();
        });
  }
  return StepsBack && Constant.isStrictlyPositive() &&
         R.Kinds.getPossibleKinds(Address).overlaps(
             {PointerKind::MapValue, PointerKind::Memory, PointerKind::Packet});
}

/// Selection would forget that a narrow `or` is a sum, and old kernels have no
/// bounds for an `or` with a number that they do not know.
static void keepAsSum(Instruction &Or, Repairer &R) {
  Value *X, *Y;
  if (!match(&Or, m_DisjointOr(m_Value(X), m_Value(Y))) || isa<Constant>(Y) ||
      Or.getType()->getScalarSizeInBits() >=
          R.Verifier.getViewpoint().JumpWidth ||
      R.Verifier.isConstantOnEachPath(X) == R.Verifier.isConstantOnEachPath(Y))
    return;
  R.replace(Or, IRBuilder<>(&Or).CreateAdd(X, Y, "", /*HasNUW=*/true,
                                           /*HasNSW=*/true));
}

void bpf::keepOffsets(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    keepAsSum(I, R);
  for (Instruction &I : instructions(F))
    for (Use &Address : I.operands())
      if (isa<GetElementPtrInst>(Address) && getAccessSize(Address) &&
          !Address->getType()->getPointerAddressSpace() &&
          mayStartBeforeObject(Address, {I.getParent()}, R)) {
        IRBuilder<> Builder(&I);
        R.replace(Address, createPassthrough(Builder, Address));
      }
  for (Instruction &I : instructions(F))
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
      for (Use &Index : GEP->indices())
        if (wouldBeRearranged(*GEP, Index, R)) {
          IRBuilder<> Builder(GEP);
          R.replace(Index, createPassthrough(Builder, Index));
        }
}
