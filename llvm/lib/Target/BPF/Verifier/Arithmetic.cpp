//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of the result of an operation on numbers.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Number.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// A bit of a sum is unknown if an operand's is, or if the least and the
/// greatest sums differ there.
static Bits spanning(uint64_t Base, uint64_t Least, uint64_t Greatest, Bits L,
                     Bits R) {
  uint64_t Unknown = (Least ^ Greatest) | L.Mask | R.Mask;
  return {Base & ~Unknown, Unknown};
}

static Bits addBits(Bits L, Bits R) {
  uint64_t Least = L.Ones + R.Ones;
  return spanning(Least, Least, L.getMax() + R.getMax(), L, R);
}

static Bits subtractBits(Bits L, Bits R) {
  return spanning(L.Ones - R.Ones, L.Ones - R.getMax(), L.getMax() - R.Ones, L,
                  R);
}

/// Long multiplication, with the known ones apart from all that is unknown.
static Bits multiplyBits(Bits L, Bits R) {
  Bits Doubt = {0, 0};
  for (uint64_t Left = L.getMax(); Left; Left &= Left - 1) {
    unsigned Bit = countr_zero(Left);
    Doubt =
        addBits(Doubt, {0, (L.Mask >> Bit & 1 ? R.getMax() : R.Mask) << Bit});
  }
  return addBits({L.Ones * R.Ones, 0}, Doubt);
}

static Bits computeBits(AluOp Op, Bits L, Bits R, bool Is32Bit) {
  switch (Op) {
  case AluOp::Add:
    return addBits(L, R);
  case AluOp::Sub:
    return subtractBits(L, R);
  case AluOp::Mul:
    return multiplyBits(L, R);
  case AluOp::And:
    return {L.Ones & R.Ones, L.getMax() & R.getMax() & ~(L.Ones & R.Ones)};
  case AluOp::Or:
    return {L.Ones | R.Ones, (L.Mask | R.Mask) & ~(L.Ones | R.Ones)};
  case AluOp::Xor:
    return {(L.Ones ^ R.Ones) & ~(L.Mask | R.Mask), L.Mask | R.Mask};
  case AluOp::Lsh:
    return {L.Ones << R.Ones, L.Mask << R.Ones};
  case AluOp::Rsh:
    return {L.Ones >> R.Ones, L.Mask >> R.Ones};
  case AluOp::Arsh: {
    unsigned Width = Is32Bit ? 32 : 64;
    return {uint64_t(SignExtend64(L.Ones, Width) >> R.Ones),
            uint64_t(SignExtend64(L.Mask, Width) >> R.Ones)};
  }
  default:
    return {};
  }
}

template <typename Half>
static Half addBounds(const Half &L, const Half &R, KernelVersion Kernel) {
  Half Result;
  typename Half::Signed Min, Max;
  if (!AddOverflow(L.SMin, R.SMin, Min) && !AddOverflow(L.SMax, R.SMax, Max))
    Result.limitSigned(Min, Max);
  typename Half::Unsigned First = L.UMin + R.UMin, Last = L.UMax + R.UMax;
  if (Last >= L.UMax ||
      (First < L.UMin && Kernel.has(Capability::BoundedWrapping)))
    Result.limitUnsigned(First, Last);
  return Result;
}

template <typename Half>
static Half subtractBounds(const Half &L, const Half &R, KernelVersion Kernel) {
  Half Result;
  typename Half::Signed Min, Max;
  if (!SubOverflow(L.SMin, R.SMax, Min) && !SubOverflow(L.SMax, R.SMin, Max))
    Result.limitSigned(Min, Max);
  if (L.UMin >= R.UMax ||
      (L.UMax < R.UMin && Kernel.has(Capability::BoundedWrapping)))
    Result.limitUnsigned(L.UMin - R.UMax, L.UMax - R.UMin);
  return Result;
}

template <typename Half>
static Half multiplyBounds(const Half &L, const Half &R, KernelVersion Kernel) {
  Half Result;
  if (!Kernel.has(Capability::BoundedSignedProducts)) {
    if (L.SMin >= 0 && R.SMin >= 0 && !((L.UMax | R.UMax) >> Half::Width / 2))
      Result.limitArc(L.UMin * R.UMin, L.UMax * R.UMax);
    return Result;
  }
  bool Overflows = false;
  auto Max = SaturatingMultiply(L.UMax, R.UMax, &Overflows);
  if (!Overflows)
    Result.limitUnsigned(L.UMin * R.UMin, Max);
  typename Half::Signed A, B, C, D;
  if (!MulOverflow(L.SMin, R.SMin, A) && !MulOverflow(L.SMin, R.SMax, B) &&
      !MulOverflow(L.SMax, R.SMin, C) && !MulOverflow(L.SMax, R.SMax, D))
    Result.limitSigned(std::min({A, B, C, D}), std::max({A, B, C, D}));
  return Result;
}

/// The divisor is a constant other than zero.
template <typename Half>
static Half divideBounds(AluOp Op, bool IsSigned, const Half &L,
                         const Half &R) {
  Half Result;
  using Signed = typename Half::Signed;
  if (!IsSigned && Op == AluOp::Div) {
    Result.limitUnsigned(L.UMin / R.UMin, L.UMax / R.UMin);
  } else if (!IsSigned) {
    if (L.UMax < R.UMin)
      return L;
    Result.limitUnsigned(0, R.UMin - 1);
  } else if (Op == AluOp::Mod) {
    Signed Most = R.SMin < 0 ? -(R.SMin + 1) : R.SMin - 1;
    if (L.SMin >= -Most && L.SMax <= Most)
      return L;
    Result.limitSigned(std::clamp<Signed>(L.SMin, -Most, 0),
                       std::clamp<Signed>(L.SMax, 0, Most));
  } else if (R.SMin != -1 || L.SMin != Result.SMin) {
    Signed A = L.SMin / R.SMin, B = L.SMax / R.SMin;
    Result.limitSigned(std::min(A, B), std::max(A, B));
  }
  return Result;
}

/// What the bounds add to the bits. A shift is by a constant below the width.
template <typename Half>
static Half computeBounds(AluOp Op, bool IsSigned, const Half &L, const Half &R,
                          KernelVersion Kernel) {
  Half Result;
  switch (Op) {
  case AluOp::Add:
    return addBounds(L, R, Kernel);
  case AluOp::Sub:
    return subtractBounds(L, R, Kernel);
  case AluOp::Mul:
    return multiplyBounds(L, R, Kernel);
  case AluOp::Div:
  case AluOp::Mod:
    return divideBounds(Op, IsSigned, L, R);
  case AluOp::And:
    Result.UMax = std::min(L.UMax, R.UMax);
    break;
  case AluOp::Or:
    Result.UMin = std::max(L.UMin, R.UMin);
    break;
  case AluOp::Lsh:
    if (L.UMax <= typename Half::Unsigned(1) << (Half::Width - 1 - R.UMin))
      Result.limitUnsigned(L.UMin << R.UMin, L.UMax << R.UMin);
    break;
  case AluOp::Rsh:
    Result.limitUnsigned(L.UMin >> R.UMin, L.UMax >> R.UMin);
    break;
  case AluOp::Arsh:
    Result.limitSigned(L.SMin >> R.UMin, L.SMax >> R.UMin);
    break;
  default:
    break;
  }
  return Result;
}

/// Whether the lower half of the result follows from those of the operands.
static bool staysInHalf(AluOp Op) {
  return Op != AluOp::Rsh && Op != AluOp::Arsh && Op != AluOp::Div &&
         Op != AluOp::Mod;
}

static Number compute64(AluOp Op, bool IsSigned, const Number &L,
                        const Number &R, KernelVersion Kernel) {
  Number Result;
  Result.Known = computeBits(Op, L.Known, R.Known, /*Is32Bit=*/false);
  Result.Wide = computeBounds(Op, IsSigned, L.Wide, R.Wide, Kernel);
  if (staysInHalf(Op) && (Op != AluOp::Lsh || R.getConstant() < 32))
    Result.Low = computeBounds(Op, IsSigned, L.Low, R.Low, Kernel);
  // The first half of a sign extension by two shifts.
  if (Op == AluOp::Lsh && R.getConstant() == 32) {
    bool KeepsNegative = Kernel.has(Capability::NegativeShiftedBounds);
    if (L.Low.SMin >= 0 || KeepsNegative)
      Result.Wide.SMin = uint64_t(L.Low.SMin) << 32;
    if (L.Low.SMax >= 0 || KeepsNegative)
      Result.Wide.SMax = uint64_t(L.Low.SMax) << 32;
  }
  if (Result.isConstant())
    return Number::exactly(Result.getConstant());
  Result.tighten(Kernel);
  return Result;
}

static Number compute32(AluOp Op, bool IsSigned, const Number &L,
                        const Number &R, KernelVersion Kernel) {
  Number Result;
  Result.Known =
      computeBits(Op, L.Known.low(), R.Known.low(), /*Is32Bit=*/true).low();
  if (Result.isConstant())
    return Number::exactly(Result.getConstant());
  Result.Low = computeBounds(Op, IsSigned, L.Low, R.Low, Kernel);
  Result.deriveFromLow();
  Result.tighten(Kernel);
  return Result;
}

static uint64_t swapBytes(uint64_t Value, unsigned Width) {
  return byteswap(Value) >> (64 - Width);
}

/// The guests, like most machines, are little-endian.
static Number convertOrder(Slot I, const Number &Operand,
                           KernelVersion Kernel) {
  Number Result;
  if (!Kernel.has(Capability::BoundedDivision))
    return Result;
  if (getClass(I) == OpClass::Alu32 && !hasSourceRegister(I)) {
    Result = Operand;
    Result.truncate(I.Imm / 8, Kernel);
    return Result;
  }
  Result.Known = {swapBytes(Operand.Known.Ones, I.Imm),
                  swapBytes(Operand.Known.Mask, I.Imm)};
  Result.tighten(Kernel);
  return Result;
}

Number model::compute(Slot I, const Number &L, const Number &R,
                      KernelVersion Kernel) {
  AluOp Op = getAluOp(I);
  bool Is32Bit = getClass(I) == OpClass::Alu32;
  auto Compute = Is32Bit ? compute32 : compute64;
  Bits Operand = Is32Bit ? R.Known.low() : R.Known;
  bool IsTracked = !Operand.Mask;
  switch (Op) {
  case AluOp::End:
    return convertOrder(I, L, Kernel);
  case AluOp::Neg:
    if (!Kernel.has(Capability::BoundedNegation))
      return {};
    return Compute(AluOp::Sub, false, Number::exactly(0), L, Kernel);
  case AluOp::Add:
  case AluOp::Sub:
  case AluOp::And:
    IsTracked = true;
    break;
  case AluOp::Mul:
  case AluOp::Or:
  case AluOp::Xor:
    IsTracked |= Kernel.has(Capability::BoundedVariableOperands);
    break;
  case AluOp::Div:
  case AluOp::Mod:
    if (IsTracked && Kernel.has(Capability::BoundedDivisionByZero)) {
      // BPF defines these cases.
      Number Zero = Number::exactly(0);
      if (!Operand.Ones)
        return Op == AluOp::Div ? Zero
                                : Compute(AluOp::Add, false, L, Zero, Kernel);
      if (I.Off && L.isConstant() &&
          Operand.Ones == (Is32Bit ? UINT32_MAX : UINT64_MAX))
        return Op == AluOp::Div ? Compute(AluOp::Sub, false, Zero, L, Kernel)
                                : Zero;
    }
    IsTracked &= Operand.Ones && Kernel.has(Capability::BoundedDivision);
    break;
  default:
    IsTracked &= Operand.Ones < (Is32Bit ? 32 : 64);
    break;
  }
  if (IsTracked)
    return Compute(Op, /*IsSigned=*/I.Off, L, R, Kernel);
  // The verifier mostly forgets even that the upper half is clear.
  if (Is32Bit && !Operand.Mask &&
      !Kernel.has(Capability::BoundedVariableOperands))
    return Number::ofSize(4);
  return {};
}

Number model::add(const Number &L, const Number &R, KernelVersion Kernel) {
  return compute64(AluOp::Add, false, L, R, Kernel);
}

Number model::subtract(const Number &L, const Number &R, KernelVersion Kernel) {
  return compute64(AluOp::Sub, false, L, R, Kernel);
}

Number model::shiftBounds(const Number &Checked, int64_t Distance,
                          KernelVersion Kernel) {
  Number Step = Number::exactly(Distance);
  if (Kernel.has(Capability::LinkedAnyOffsets))
    return add(Checked, Step, Kernel);
  // Each view is moved alone, so those that wrap stay lost.
  return {addBits(Checked.Known, Step.Known),
          computeBounds(AluOp::Add, false, Checked.Wide, Step.Wide, Kernel),
          computeBounds(AluOp::Add, false, Checked.Low, Step.Low, Kernel)};
}
