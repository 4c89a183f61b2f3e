//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// IEEE 754 arithmetic on the bits of a number, in integer instructions.
//
// Each operation computes a wide significand whose lowest bit is "sticky": set
// if anything below it was lost. One routine, pack, then rounds it.
//
//===----------------------------------------------------------------------===//

#include "Expand/SoftFloat.h"

using namespace llvm;
using namespace llvm::bpf;

/// The bit at which pack wants the leading one of a normal number.
constexpr uint64_t TopBit = 62;

static Word isZero(Word X) { return X.isBelow(1); }
/// 1 unless \p X, which is below 2^63, is zero.
static Word stickyBit(Word X) { return -X >> 63; }

/// Zero counts as one.
static Word countLeadingZeros(Word X) {
  IRBuilderBase &B = X.getBuilder();
  return {B,
          B.CreateBinaryIntrinsic(Intrinsic::ctlz, (X | 1).get(), B.getTrue())};
}

static Word shiftRightSticky(Word X, Word Count) {
  Count = Count.atMost(63);
  Word Kept = X >> Count;
  return Kept | stickyBit(X - (Kept << Count));
}

SoftFloat::SoftFloat(Type *Ty) {
  const fltSemantics &Format = Ty->getFltSemantics();
  Bits = APFloat::getSizeInBits(Format);
  FractionBits = APFloat::semanticsPrecision(Format) - 1;
  Bias = APFloat::semanticsMaxExponent(Format);
  HiddenBit = uint64_t(1) << FractionBits;
  SignBit = uint64_t(1) << (Bits - 1);
  Infinity = SignBit - HiddenBit;
}

SoftFloat::Unpacked SoftFloat::unpack(Word Magnitude) const {
  // Subnormal numbers have the exponent of the smallest normal ones.
  Word Field = Magnitude >> FractionBits;
  Word Exponent = Field - isZero(Field);
  return {Magnitude - ((Exponent - 1) << FractionBits), Exponent};
}

SoftFloat::Unpacked SoftFloat::unpackNormalized(Word Magnitude) const {
  auto [Significand, Exponent] = unpack(Magnitude);
  Word Shift = countLeadingZeros(Significand) - (63 - FractionBits);
  return {Significand << Shift, Exponent - Shift};
}

/// The magnitude nearest to Significand * 2^(Exponent - Bias - TopBit).
Word SoftFloat::pack(Word Significand, Word Exponent) const {
  Word Shift = countLeadingZeros(Significand) - (63 - TopBit);
  // One less, because the leading one is going to be added to the field. So is
  // a carry out of rounding, which gives the next power of two.
  Word Field = Exponent - Shift - 1;
  Word Underflow = Field & Field.isNegative();
  Word Aligned = shiftRightSticky(Significand << Shift, -Underflow);
  Field = (Field - Underflow).atMost(2 * Bias);

  uint64_t Extra = TopBit - FractionBits;
  Word Rounded =
      (Aligned + ((Aligned >> Extra) & 1) + maxUIntN(Extra - 1)) >> Extra;
  return ((Field << FractionBits) + Rounded).atMost(Infinity) &
         Significand.isAbove(0);
}

Word SoftFloat::withSpecials(Word Magnitude, Word IsInfinite,
                             Word IsNaN) const {
  return (IsInfinite | IsNaN).choose(Infinity, Magnitude) |
         (IsNaN & (HiddenBit >> 1));
}

Word SoftFloat::add(Word X, Word Y) const {
  Word Exchange = (X ^ Y) & magnitude(X).isBelow(magnitude(Y));
  Word Large = magnitude(X ^ Exchange), Small = magnitude(Y ^ Exchange);
  Word Subtracts = hasSign(X ^ Y);
  Unpacked Left = unpack(Large), Right = unpack(Small);

  // Leave room for a carry.
  uint64_t Scale = TopBit - 1 - FractionBits;
  Word Addend = shiftRightSticky(Right.Significand << Scale,
                                 Left.Exponent - Right.Exponent);
  Word Sum = (Left.Significand << Scale) + Addend.negatedIf(Subtracts);
  // x - x is +0.
  Word Sign = (X ^ Exchange) & SignBit & ~(Subtracts & isZero(Sum));
  Word Invalid = isNaN(Large) | (Subtracts & isNotFinite(Small));
  return withSpecials(pack(Sum, Left.Exponent + 1), isNotFinite(Large),
                      Invalid) |
         Sign;
}

Word SoftFloat::multiply(Word X, Word Y) const {
  Word Exchange = (X ^ Y) & magnitude(X).isBelow(magnitude(Y));
  Word Large = magnitude(X ^ Exchange), Small = magnitude(Y ^ Exchange);
  auto Product = [&] {
    Unpacked Left = unpack(Large);
    if (2 * (FractionBits + 1) <= TopBit) {
      Unpacked Right = unpack(Small);
      return pack(Left.Significand * Right.Significand,
                  Left.Exponent + Right.Exponent +
                      (TopBit - Bias - 2 * FractionBits));
    }
    // Only the upper word of the product is kept, so it must be filled. If the
    // larger factor is subnormal too, the result is zero anyway.
    Unpacked Right = unpackNormalized(Small);
    Word First = Left.Significand << (63 - FractionBits);
    Word Second = Right.Significand << (TopBit - FractionBits);
    IRBuilderBase &B = X.getBuilder();
    Value *Whole = B.CreateMul(B.CreateZExt(First.get(), B.getInt128Ty()),
                               B.CreateZExt(Second.get(), B.getInt128Ty()));
    Word Upper(B, B.CreateTrunc(B.CreateLShr(Whole, 64), B.getInt64Ty()));
    return pack(Upper | stickyBit(First * Second >> 1),
                Left.Exponent + Right.Exponent + (1 - Bias));
  }();
  Word IsInfinite = isNotFinite(Large);
  Word Invalid = isNaN(Large) | (IsInfinite & isZero(Small));
  return withSpecials(Product, IsInfinite, Invalid) | ((X ^ Y) & SignBit);
}

Word SoftFloat::divide(Word X, Word Y) const {
  Word Top = magnitude(X), Bottom = magnitude(Y);
  Unpacked Left = unpackNormalized(Top), Right = unpackNormalized(Bottom);
  Word Divisor = Right.Significand | HiddenBit;

  // Long division, with digits as large as a word leaves room for.
  uint64_t DigitBits = 63 - FractionBits, Scale = 0;
  Word Rest = Left.Significand, Quotient = X.constant(0);
  for (; Scale < FractionBits + 3; Scale += DigitBits) {
    Rest = Rest << DigitBits;
    Quotient = (Quotient << DigitBits) + Rest / Divisor;
    Rest = Rest % Divisor;
  }
  Word Result = pack(Quotient | stickyBit(Rest),
                     Left.Exponent - Right.Exponent + (Bias + TopBit - Scale));
  Word Invalid = isNaN(Top) | isNaN(Bottom) | isZero(Top | Bottom) |
                 isNotFinite(Top & Bottom);
  return withSpecials(Result & ~isNotFinite(Bottom),
                      isNotFinite(Top) | isZero(Bottom), Invalid) |
         ((X ^ Y) & SignBit);
}

Word SoftFloat::remainder(Word X, Word Y) const {
  IRBuilderBase &B = X.getBuilder();
  Word Top = magnitude(X), Bottom = magnitude(Y);
  Unpacked Left = unpack(Top), Right = unpack(Bottom);
  Word Divisor = Right.Significand - isZero(Bottom);
  Word IsSmaller = Top.isBelow(Bottom);
  Word Distance = (Left.Exponent - Right.Exponent) & ~IsSmaller;

  // There are always enough rounds for the largest distance between exponents.
  uint64_t DigitBits = 63 - FractionBits;
  LoopBuilder Loop(B, {Left.Significand.get(), Distance.get(),
                       B.getInt64(divideCeil(2 * Bias, DigitBits))});
  Word Step = Word(B, Loop[1]).atMost(DigitBits);
  Word Rest = (Word(B, Loop[0]) << Step) % Divisor;
  Word Rounds = Word(B, Loop[2]) - 1;
  Loop.exitIf(B.CreateIsNull(Rounds.get()), Rest.get());
  Word Last(B, Loop.close({Rest.get(), (Word(B, Loop[1]) - Step).get(),
                           Rounds.get()})[0]);

  Word Result = pack(Last, Right.Exponent + (TopBit - FractionBits));
  Word Invalid = isNotFinite(Top) | isNaN(Bottom) | isZero(Bottom);
  return withSpecials(IsSmaller.choose(Top, Result), Invalid, Invalid) |
         (X & SignBit);
}

Word SoftFloat::squareRoot(Word X) const {
  IRBuilderBase &B = X.getBuilder();
  Word Magnitude = magnitude(X);
  auto [Significand, Exponent] = unpackNormalized(Magnitude);
  Word Power = Exponent - Bias;

  // The root r of a number x in [1, 4), bit by bit. Bit b belongs to it if
  // 2r + b is at most the rest, which is (x - r^2) / b.
  uint64_t Scale = FractionBits + 2;
  Word Radicand = Significand << ((Power & 1) + 2);
  LoopBuilder Loop(
      B, {Radicand.get(), B.getInt64(0), B.getInt64(uint64_t(1) << Scale)});
  Word Rest(B, Loop[0]), Root(B, Loop[1]), Bit(B, Loop[2]);
  Word Cost = (Root << 1) + Bit;
  Word Fits = ~Rest.isBelow(Cost);
  Rest = (Rest - (Cost & Fits)) << 1;
  Root = Root + (Bit & Fits);
  Bit = Bit >> 1;
  Loop.exitIf(B.CreateIsNull(Bit.get()), {Rest.get(), Root.get()});
  SmallVector<Value *> Last = Loop.close({Rest.get(), Root.get(), Bit.get()});

  Word Result = pack(Word(B, Last[1]) | stickyBit(Word(B, Last[0])),
                     Power.shiftRightSigned(1) + (Bias + TopBit - Scale));
  Word Invalid = isNaN(Magnitude) | (hasSign(X) & Magnitude.isAbove(0));
  return withSpecials(Result, isNotFinite(Magnitude), Invalid) | (X & SignBit);
}

Word SoftFloat::roundToIntegral(Word X, Rounding Mode) const {
  Word Magnitude = magnitude(X);
  Word Power = (Magnitude >> FractionBits) - Bias;
  Word IsBelowOne = Power.isNegative();
  // The bits behind the binary point.
  Word Fraction = (HiddenBit - 1) >> (Power & ~IsBelowOne).atMost(FractionBits);
  uint64_t One = Bias << FractionBits, Half = One - HiddenBit;

  Word Increment = X.constant(0), BecomesOne = Increment;
  switch (Mode) {
  case Rounding::TowardZero:
    break;
  case Rounding::Down:
  case Rounding::Up: {
    Word Grows = Mode == Rounding::Down ? hasSign(X) : ~hasSign(X);
    Increment = Fraction & Grows;
    BecomesOne = Magnitude.isAbove(0) & Grows;
    break;
  }
  case Rounding::TiesAway:
    Increment = (Fraction + 1) >> 1;
    BecomesOne = Magnitude.isAbove(Half - 1);
    break;
  case Rounding::TiesToEven:
    Increment =
        (Fraction >> 1) + (stickyBit(Magnitude & (Fraction + 1)) & Fraction);
    BecomesOne = Magnitude.isAbove(Half);
    break;
  }
  return IsBelowOne.choose(BecomesOne & One,
                           (Magnitude + Increment) & ~Fraction) |
         (X & SignBit);
}

Value *SoftFloat::compare(CmpInst::Predicate Predicate, Word X, Word Y) const {
  IRBuilderBase &B = X.getBuilder();
  if (Predicate == CmpInst::FCMP_FALSE)
    return B.getFalse();
  // A predicate that holds for NaN is the inverse of one that does not.
  if (CmpInst::isUnordered(Predicate) || Predicate == CmpInst::FCMP_TRUE)
    return B.CreateNot(compare(CmpInst::getInversePredicate(Predicate), X, Y));

  Word Ordered = ~(isNaN(magnitude(X)) | isNaN(magnitude(Y)));
  // Signed magnitudes are in the order of the numbers, with one zero.
  Word Left = magnitude(X).negatedIf(hasSign(X)) & Ordered;
  Word Right = magnitude(Y).negatedIf(hasSign(Y)) & Ordered;
  // With a NaN both are zero, so a test that equals pass needs them apart.
  switch (Predicate) {
  case CmpInst::FCMP_OLT:
    return B.CreateICmpSLT(Left.get(), Right.get());
  case CmpInst::FCMP_OGT:
    return B.CreateICmpSGT(Left.get(), Right.get());
  case CmpInst::FCMP_ONE:
    return B.CreateICmpNE(Left.get(), Right.get());
  case CmpInst::FCMP_OLE:
    return B.CreateICmpSLT((Left + Ordered).get(), Right.get());
  case CmpInst::FCMP_OGE:
    return B.CreateICmpSGT(Left.get(), (Right + Ordered).get());
  case CmpInst::FCMP_OEQ:
    return B.CreateICmpEQ((Left | ~Ordered).get(), Right.get());
  default:
    assert(Predicate == CmpInst::FCMP_ORD && "not an ordered predicate");
    return B.CreateIsNotNull(Ordered.get());
  }
}

Value *SoftFloat::isInClass(Word X, FPClassTest Classes) const {
  // Each class is a range of magnitudes, which ends where the next starts.
  const std::pair<FPClassTest, uint64_t> Starts[] = {
      {fcQNan, Infinity + HiddenBit / 2},
      {fcSNan, Infinity + 1},
      {fcInf, Infinity},
      {fcNormal, HiddenBit},
      {fcSubnormal, 1},
      {fcZero, 0}};
  Word Magnitude = magnitude(X), Matches = X.constant(0);
  uint64_t End = SignBit;
  for (auto [Class, Start] : Starts) {
    if (FPClassTest Wanted = Classes & Class) {
      Word Inside = Magnitude.isBelow(End) & ~Magnitude.isBelow(Start);
      if (Wanted != Class)
        Inside = Inside & (Wanted & fcNegative ? hasSign(X) : ~hasSign(X));
      Matches = Matches | Inside;
    }
    End = Start;
  }
  return X.getBuilder().CreateIsNotNull(Matches.get());
}

Word SoftFloat::convertTo(const SoftFloat &Target, Word X) const {
  Word Magnitude = magnitude(X);
  auto [Significand, Exponent] = unpack(Magnitude);
  Word Result = Target.pack(
      Significand, Exponent + (Target.Bias + TopBit - Bias - FractionBits));
  return Target.withSpecials(Result, isNotFinite(Magnitude), isNaN(Magnitude)) |
         (hasSign(X) & Target.SignBit);
}

Word SoftFloat::fromInteger(IRBuilderBase &B, Value *Integer,
                            bool IsSigned) const {
  unsigned Width = Integer->getType()->getIntegerBitWidth();
  Type *Ty = B.getIntNTy(std::max(Width, 64u));
  Value *Magnitude = B.CreateIntCast(Integer, Ty, IsSigned);
  Word Sign(B, B.getInt64(0));
  if (IsSigned) {
    Value *Mask = B.CreateAShr(Magnitude, Ty->getIntegerBitWidth() - 1);
    Magnitude = B.CreateSub(B.CreateXor(Magnitude, Mask), Mask);
    Sign = Word(B, B.CreateTrunc(Mask, B.getInt64Ty())) & SignBit;
  }
  if (Width < 64)
    return pack(Word(B, Magnitude), Sign.constant(Bias + TopBit)) | Sign;
  if (Width == 64) {
    Word Whole(B, Magnitude), Excess = Whole >> 63;
    return pack(Whole >> Excess | (Whole & Excess), Excess + (Bias + TopBit)) |
           Sign;
  }
  Value *Zeros = B.CreateBinaryIntrinsic(
      Intrinsic::ctlz, B.CreateOr(Magnitude, uint64_t(1) << TopBit),
      B.getTrue());
  Word Excess =
      (Width - 1 - TopBit) - Word(B, B.CreateTrunc(Zeros, B.getInt64Ty()));
  Value *Count = B.CreateZExt(Excess.get(), Ty);
  Value *Kept = B.CreateLShr(Magnitude, Count);
  Value *IsInexact = B.CreateICmpNE(B.CreateShl(Kept, Count), Magnitude);
  Word Significand = Word(B, B.CreateTrunc(Kept, B.getInt64Ty())) |
                     Word(B, B.CreateZExt(IsInexact, B.getInt64Ty()));
  return pack(Significand, Excess + (Bias + TopBit)) | Sign;
}

Value *SoftFloat::toInteger(Word X, Type *Ty) const {
  IRBuilderBase &B = X.getBuilder();
  Word Power = (magnitude(X) >> FractionBits) - Bias;
  Word Significand = X << (63 - FractionBits) | uint64_t(1) << 63;
  Word Count = 63 - Power;
  if (Ty->getIntegerBitWidth() <= 64) {
    Word Magnitude = (Significand >> (Count & 63)) & ~Power.isNegative();
    return B.CreateTrunc(Magnitude.negatedIf(hasSign(X)).get(), Ty);
  }
  Word Left = Count & Count.isNegative();
  Word Lower = (Significand >> ((Count - Left) & 63)) & ~Power.isNegative();
  Value *Magnitude = B.CreateShl(B.CreateZExt(Lower.get(), Ty),
                                 B.CreateZExt((-Left).get(), Ty));
  Value *Mask = B.CreateSExt(hasSign(X).get(), Ty);
  return B.CreateSub(B.CreateXor(Magnitude, Mask), Mask);
}
