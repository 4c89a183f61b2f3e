//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The range of an operation's result: by the verifier's rules, which are those
// of adjust_scalar_min_max_vals in Linux 6.1, and in truth.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Ranges.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Symbols.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static ConstantRange fromKnownBits(const KnownBits &Known) {
  return ConstantRange::fromKnownBits(Known, /*IsSigned=*/false);
}

/// Whether code generation will take the high bits of the register that holds
/// the narrow \p V to be clear, although the verifier cannot tell.
static bool isExtendedUnseen(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (V->getType()->getIntegerBitWidth() >= 32)
    return false;
  if (auto *Arg = dyn_cast<Argument>(V))
    return !Arg->getParent()->hasLocalLinkage() &&
           (Arg->hasZExtAttr() || Arg->hasSExtAttr());
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return false;
  if (isa<PHINode, SelectInst>(I))
    return Depth < MaxDepth &&
           any_of(
               drop_begin(I->operand_values(), isa<SelectInst>(I)),
               [&](const Value *Choice) {
                 return isExtendedUnseen(Choice, Depth + 1);
               });
  if (I->getOpcode() == Instruction::Xor && !kernelHas(Capability::BoundedXor))
    return true;
  return I->isIntDivRem() ||
         (I->isBitwiseLogicOp() && I->getOpcode() != Instruction::And &&
          !isa<Constant>(I->getOperand(1)));
}

ConstantRange
Ranges::applyVerifierRule(Instruction &I,
                          function_ref<ConstantRange(Value *)> GetOperand) {
  unsigned Width = I.getType()->getIntegerBitWidth();
  ConstantRange Unknown = ConstantRange::getFull(Width);
  if (!isa<BinaryOperator, TruncInst, ZExtInst, SExtInst, MinMaxIntrinsic>(I) ||
      I.isIntDivRem() ||
      (isa<CastInst>(I) && isExtendedUnseen(I.getOperand(0))))
    return Unknown;

  ConstantRange A = GetOperand(I.getOperand(0));
  switch (I.getOpcode()) {
  case Instruction::Trunc:
    return A.truncate(Width);
  case Instruction::ZExt:
    // A mask keeps only the upper bound.
    if (A.getBitWidth() < 32 && !View.isComparedInPlace(I.getOperand(0)))
      A = ConstantRange::makeAllowedICmpRegion(CmpInst::ICMP_ULE, A);
    return A.zeroExtend(Width);
  case Instruction::SExt:
    // The left shift of a negative number loses its bounds.
    return (A.isAllNonNegative() ? A : ConstantRange::getFull(A.getBitWidth()))
        .signExtend(Width);
  }

  ConstantRange B = GetOperand(I.getOperand(1));
  if (A.isEmptySet() || B.isEmptySet())
    return ConstantRange::getEmpty(Width);
  // A disjoint `or` is selected as an addition, unless it has to be widened.
  if (match(&I, m_DisjointOr(m_Value(), m_Value())) && Width >= View.JumpWidth)
    return A.add(B);
  if (is_contained({Instruction::Or, Instruction::Xor, Instruction::Mul},
                   I.getOpcode()) &&
      !isConstantOnEachPath(I.getOperand(1)) &&
      !kernelHas(Capability::BoundedVariableOperands))
    return Unknown;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return A.add(B);
  case Instruction::Sub:
    return match(&I, m_Neg(m_Value())) ? Unknown : A.sub(B);
  case Instruction::Mul:
    if (std::max(A.getActiveBits(), B.getActiveBits()) <= Width / 2)
      return A.multiply(B);
    return fromKnownBits(KnownBits::mul(A.toKnownBits(), B.toKnownBits()));
  case Instruction::And:
    return fromKnownBits(A.toKnownBits() & B.toKnownBits())
        .intersectWith(
            ConstantRange::makeAllowedICmpRegion(CmpInst::ICMP_ULE, A.umin(B)));
  case Instruction::Or:
    return fromKnownBits(A.toKnownBits() | B.toKnownBits());
  case Instruction::Xor:
    return fromKnownBits(A.toKnownBits() ^ B.toKnownBits());
  case Instruction::Shl:
    if (!A.isAllNonNegative())
      return Unknown;
    [[fallthrough]];
  case Instruction::LShr:
  case Instruction::AShr:
    if (!isConstantOnEachPath(I.getOperand(1)))
      return Unknown;
    return A.binaryOp(cast<BinaryOperator>(I).getOpcode(), B);
  default:
    // A minimum is a comparison, and then one operand or the other.
    if (!teachesVerifier(
            {CmpInst::ICMP_ULT, I.getOperand(0), I.getOperand(1)}) &&
        !isConstantOnEachPath(I.getOperand(0)))
      return A.unionWith(B);
    return ConstantRange::intrinsic(cast<IntrinsicInst>(I).getIntrinsicID(),
                                    {A, B});
  }
}

ConstantRange Ranges::evaluateForVerifier(Instruction &I, unsigned Width) {
  Position At{I.getParent()};
  // The low half of a register has bounds of its own.
  Value *X;
  if (Width == 32 && match(&I, m_Trunc(m_Value(X))))
    return getLowBits(X, 32, At);
  if (Width < I.getType()->getIntegerBitWidth())
    return ConstantRange::getFull(Width);
  if (Width == 64 && match(&I, m_And(m_Value(X), m_SpecificInt(UINT32_MAX))))
    return getLowBits(X, 32, At).zeroExtend(64);
  if (Width == 64 && match(&I, m_AShr(m_Shl(m_Value(X), m_SpecificInt(32)),
                                      m_SpecificInt(32))))
    if (ConstantRange Low = getLowBits(X, 32, At); Low.isAllNonNegative())
      return Low.zeroExtend(64);
  return applyVerifierRule(I, [&](Value *V) { return getRange(V, At); });
}

/// The range of the elements of a constant table, such as a switch becomes.
static ConstantRange getRangeOfLoad(LoadInst &Load) {
  unsigned Width = Load.getType()->getIntegerBitWidth();
  if (MDNode *Declared = Load.getMetadata(LLVMContext::MD_range))
    return getConstantRangeFromMetadata(*Declared);
  auto *GV = dyn_cast<GlobalVariable>(
      Load.getPointerOperand()->stripInBoundsOffsets());
  if (Load.isVolatile() || !GV || !hasFixedContents(*GV))
    return ConstantRange::getFull(Width);
  auto *Table = dyn_cast<ConstantDataArray>(GV->getInitializer());
  if (!Table || Table->getElementType() != Load.getType() ||
      Load.getAlign() < Width / 8 || GV->getAlign().valueOrOne() < Width / 8 ||
      Table->getNumElements() > 256)
    return ConstantRange::getFull(Width);
  ConstantRange Result = ConstantRange::getEmpty(Width);
  for (uint64_t Index : seq(Table->getNumElements()))
    Result = Result.unionWith(Table->getElementAsAPInt(Index));
  return Result;
}

/// The optimizer moves masks, shifts and casts past each other, so a check and
/// its use often share nothing but some low bits of a common source.
ConstantRange Ranges::evaluateForProgram(Instruction &I, unsigned Width,
                                         Position At) {
  unsigned FullWidth = I.getType()->getIntegerBitWidth();
  Value *X, *Y;
  const APInt *C;
  unsigned Low, Length;
  if (match(&I, m_Trunc(m_Value(X))))
    return getLowBits(X, Width, At);
  if (match(&I, m_ZExtOrSExt(m_Value(X)))) {
    ConstantRange Source =
        getLowBits(X, std::min(Width, X->getType()->getIntegerBitWidth()), At);
    return isa<SExtInst>(I) ? Source.sextOrTrunc(Width)
                            : Source.zextOrTrunc(Width);
  }
  if (match(&I, m_And(m_Value(X), m_APInt(C))) &&
      C->trunc(Width).isShiftedMask(Low, Length)) {
    APInt Count(Width, Low);
    return getLowBits(X, Low + Length, At)
        .zextOrTrunc(Width)
        .lshr(Count)
        .shl(Count);
  }
  if (match(&I, m_Shl(m_Value(X), m_APInt(C))) && C->ult(Width)) {
    unsigned Count = C->getZExtValue();
    ConstantRange Source = getLowBits(X, Width - Count, At);
    APInt Factor = APInt::getOneBitSet(Width, Count);
    return Source.zextOrTrunc(Width).multiply(Factor).intersectWith(
        Source.sextOrTrunc(Width).multiply(Factor));
  }
  if (match(&I, m_Shr(m_Value(X), m_APInt(C))) && C->ult(FullWidth - Width)) {
    unsigned Total = Width + C->getZExtValue();
    return getLowBits(X, Total, At).lshr(C->trunc(Total)).zextOrTrunc(Width);
  }
  if (match(&I, m_DisjointOr(m_Value(X), m_Value(Y))))
    return getLowBits(X, Width, At).add(getLowBits(Y, Width, At));

  if (auto *Op = dyn_cast<BinaryOperator>(&I)) {
    auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(Op);
    if (Width < FullWidth && !Op->isBitwiseLogicOp() &&
        (!Wrapping || Op->isShift()))
      return ConstantRange::getFull(Width);
    ConstantRange A = getLowBits(Op->getOperand(0), Width, At);
    ConstantRange B = getLowBits(Op->getOperand(1), Width, At);
    if (Wrapping && Width == FullWidth)
      return A.overflowingBinaryOp(Op->getOpcode(), B,
                                   Wrapping->getNoWrapKind());
    return A.binaryOp(Op->getOpcode(), B);
  }
  if (Width < FullWidth)
    return ConstantRange::getFull(Width);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return getRangeOfLoad(*Load);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return ConstantRange::getFull(Width);
  ConstantRange Result =
      Call->getRange().value_or(ConstantRange::getFull(Width));
  if (match(Call, m_BSwap(m_Value(X))) &&
      !getRange(X, At).contains(APInt::getZero(Width)))
    return ConstantRange(APInt::getZero(Width)).inverse();
  if (!ConstantRange::isIntrinsicSupported(Call->getIntrinsicID()))
    return Result;
  SmallVector<ConstantRange, 2> Operands;
  for (Value *Operand : Call->args())
    Operands.push_back(getRange(Operand, At));
  return Result.intersectWith(
      ConstantRange::intrinsic(Call->getIntrinsicID(), Operands));
}

/// The optimizer tests `a - b` and `a ^ b` by comparing a with b. Narrows the
/// range \p Known of \p V by such comparisons.
ConstantRange Ranges::applyRelations(Value *V, ConstantRange Known,
                                     Position At) {
  Value *A, *B;
  bool IsDifference = match(V, m_Sub(m_Value(A), m_Value(B)));
  if ((!IsDifference && !match(V, m_Xor(m_Value(A), m_Value(B)))) ||
      isa<Constant>(A) || isa<Constant>(B))
    return Known;
  // Pointers are compared as they are, and narrow numbers before extension.
  Value *X, *Y;
  if (!(V->getType()->isIntegerTy(64) && match(A, m_PtrToInt(m_Value(X))) &&
        match(B, m_PtrToInt(m_Value(Y)))) &&
      !(match(A, m_ZExt(m_Value(X))) && match(B, m_ZExt(m_Value(Y)))))
    std::tie(X, Y) = std::pair(A, B);
  bool KeepsSign = X == A && match(V, m_NSWSub(m_Value(), m_Value()));
  APInt Zero = APInt::getZero(Known.getBitWidth());
  for (Comparison C :
       findDominatingComparisons(At, getDominators(*At.Block->getParent()))) {
    if (C.LHS != X)
      C = C.swapped();
    if (C.LHS != X || C.RHS != Y)
      continue;
    if (ICmpInst::isEquality(C.Predicate) ||
        (KeepsSign && CmpInst::isSigned(C.Predicate)))
      Known = Known.intersectWith(
          ConstantRange::makeExactICmpRegion(C.Predicate, Zero));
    else if (IsDifference &&
             CmpInst::getStrictPredicate(C.Predicate) == CmpInst::ICMP_UGT)
      Known = Known.intersectWith(getRange(A, At).subWithNoWrap(
          getRange(B, At), OverflowingBinaryOperator::NoUnsignedWrap));
    if (CmpInst::isFalseWhenEqual(C.Predicate))
      Known = Known.difference(Zero);
  }
  return Known;
}
