//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// IEEE 754 arithmetic on the bits of a number, in integer instructions.
//
// Results are rounded to nearest, ties to even, with subnormal numbers,
// infinities and signed zeros. A NaN result is quiet and has no payload. No
// operation branches on its operands, so each is one path for the verifier.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_SOFTFLOAT_H
#define LLVM_LIB_TARGET_BPF_EXPAND_SOFTFLOAT_H

#include "Expand/Builders.h"

namespace llvm::bpf {

/// The operations of one format. Numbers are zero-extended to a word.
class SoftFloat {
public:
  enum class Rounding { TowardZero, Down, Up, TiesAway, TiesToEven };

  static bool supports(Type *Ty) {
    return Ty->is16bitFPTy() || Ty->isFloatTy() || Ty->isDoubleTy();
  }
  explicit SoftFloat(Type *Ty);

  Word negate(Word X) const { return X ^ SignBit; }
  Word magnitude(Word X) const { return X & (SignBit - 1); }
  Word copySign(Word X, Word From) const {
    return magnitude(X) | (From & SignBit);
  }

  Word add(Word X, Word Y) const;
  Word multiply(Word X, Word Y) const;
  Word divide(Word X, Word Y) const;
  /// As C's fmod.
  Word remainder(Word X, Word Y) const;
  Word squareRoot(Word X) const;
  Word roundToIntegral(Word X, Rounding Mode) const;

  /// These give an i1.
  Value *compare(CmpInst::Predicate Predicate, Word X, Word Y) const;
  Value *isInClass(Word X, FPClassTest Classes) const;

  Word convertTo(const SoftFloat &Target, Word X) const;
  /// \p Integer and \p Ty may have any width.
  Word fromInteger(IRBuilderBase &B, Value *Integer, bool IsSigned) const;
  Value *toInteger(Word X, Type *Ty) const;

private:
  /// Significand * 2^(Exponent - Bias - FractionBits).
  struct Unpacked {
    Word Significand, Exponent;
  };
  Unpacked unpack(Word Magnitude) const;
  /// Also moves the leading one of a subnormal number to where others have it.
  Unpacked unpackNormalized(Word Magnitude) const;
  Word pack(Word Significand, Word Exponent) const;
  Word withSpecials(Word Magnitude, Word IsInfinite, Word IsNaN) const;

  Word hasSign(Word X) const { return (X << (64 - Bits)).isNegative(); }
  Word isNaN(Word Magnitude) const { return Magnitude.isAbove(Infinity); }
  Word isNotFinite(Word Magnitude) const {
    return Magnitude.isAbove(Infinity - 1);
  }

  uint64_t Bits, FractionBits, Bias;
  /// The significand's leading one, which is not stored.
  uint64_t HiddenBit;
  uint64_t SignBit, Infinity;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_SOFTFLOAT_H
