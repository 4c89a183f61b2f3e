//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The numbers that a register may hold, and what instructions make of them.
//
//===----------------------------------------------------------------------===//

#include "Walk/Interval.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

static ConstantRange toRange(Interval I, bool Is32) {
  unsigned Bits = Is32 ? 32 : 64;
  uint64_t Mask = maxUIntN(Bits);
  if (I.getSpan() >= Mask)
    return ConstantRange::getFull(Bits);
  return {APInt(Bits, I.Low & Mask), APInt(Bits, (I.High + 1) & Mask)};
}

static Interval toInterval(const ConstantRange &Range) {
  if (Range.isEmptySet())
    return {};
  Interval Result = {Range.getLower().getZExtValue(),
                     (Range.getUpper() - 1).getZExtValue()};
  if (Range.isFullSet() ||
      (Result.Low > Result.High && Range.getBitWidth() < 64))
    return Interval::ofWidth(Range.getBitWidth());
  return Result;
}

Interval bpf::compute(AluOp Op, bool Is32, Operands Before) {
  ConstantRange X = toRange(Before.first, Is32),
                Y = toRange(Before.second, Is32);
  switch (Op) {
  case AluOp::Add:
    return toInterval(X.add(Y));
  case AluOp::Sub:
    return toInterval(X.sub(Y));
  case AluOp::Mul:
    return toInterval(X.multiply(Y));
  case AluOp::And:
    return toInterval(X.binaryAnd(Y));
  case AluOp::Or:
    return toInterval(X.binaryOr(Y));
  case AluOp::Xor:
    return toInterval(X.binaryXor(Y));
  case AluOp::Lsh:
    return Y.isSingleElement() ? toInterval(X.shl(Y)) : Interval();
  case AluOp::Rsh:
    return Y.isSingleElement() ? toInterval(X.lshr(Y)) : Interval();
  case AluOp::Arsh:
    return Y.isSingleElement() ? toInterval(X.ashr(Y)) : Interval();
  default:
    return {};
  }
}

static CmpInst::Predicate toPredicate(Condition Cond) {
  switch (Cond) {
  case Condition::EQ:
    return CmpInst::ICMP_EQ;
  case Condition::UGT:
    return CmpInst::ICMP_UGT;
  case Condition::UGE:
    return CmpInst::ICMP_UGE;
  case Condition::SGT:
    return CmpInst::ICMP_SGT;
  case Condition::SGE:
    return CmpInst::ICMP_SGE;
  default:
    return CmpInst::getInversePredicate(toPredicate(*invert(Cond)));
  }
}

/// What is left of \p X. Only a comparison with a constant teaches anything
/// here: others are mostly between pointers.
static Interval narrow(Interval Whole, const ConstantRange &X,
                       CmpInst::Predicate Predicate, const ConstantRange &Y) {
  const APInt *Constant = Y.getSingleElement();
  if (!Constant || X.isSingleElement() ||
      (Predicate == CmpInst::ICMP_NE && *Constant != X.getUnsignedMin() &&
       *Constant != X.getUnsignedMax()))
    return Whole;
  return toInterval(X.intersectWith(
      ConstantRange::makeExactICmpRegion(Predicate, *Constant)));
}

std::optional<Operands> bpf::assume(Condition Cond, bool Is32, bool Holds,
                                    Operands Before) {
  if (Cond == Condition::AnyBit) {
    Operands Masked(compute(AluOp::And, Is32, Before), Interval::exactly(0));
    if (!assume(Condition::NE, Is32, Holds, Masked))
      return std::nullopt;
    return Before;
  }
  CmpInst::Predicate Predicate = toPredicate(Holds ? Cond : *invert(Cond));
  ConstantRange X = toRange(Before.first, Is32),
                Y = toRange(Before.second, Is32);
  if (!Before.first.getSpan() && !Before.second.getSpan())
    return ICmpInst::compare(X.getLower(), Y.getLower(), Predicate)
               ? std::optional(Before)
               : std::nullopt;
  if (X.icmp(CmpInst::getInversePredicate(Predicate), Y))
    return std::nullopt;
  return Operands(
      narrow(Before.first, X, Predicate, Y),
      narrow(Before.second, Y, CmpInst::getSwappedPredicate(Predicate), X));
}
