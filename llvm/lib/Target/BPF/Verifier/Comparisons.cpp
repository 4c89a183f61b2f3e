//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which comparisons of numbers the verifier decides, and what it learns from
// the others.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Number.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

using OpPair = std::pair<JumpOp, JumpOp>;

template <size_t N>
static JumpOp getPartner(const OpPair (&Pairs)[N], JumpOp Op) {
  for (auto [First, Second] : Pairs)
    if (Op == First || Op == Second)
      return Op == First ? Second : First;
  return Op;
}

Condition Condition::negated() const {
  static constexpr OpPair Opposites[] = {
      {JumpOp::Eq, JumpOp::Ne},   {JumpOp::Gt, JumpOp::Le},
      {JumpOp::Ge, JumpOp::Lt},   {JumpOp::SGt, JumpOp::SLe},
      {JumpOp::SGe, JumpOp::SLt}, {JumpOp::Set, JumpOp::Clear}};
  return {getPartner(Opposites, Op), Is32Bit};
}

Condition Condition::swapped() const {
  static constexpr OpPair Mirrors[] = {{JumpOp::Gt, JumpOp::Lt},
                                       {JumpOp::Ge, JumpOp::Le},
                                       {JumpOp::SGt, JumpOp::SLt},
                                       {JumpOp::SGe, JumpOp::SLe}};
  return {getPartner(Mirrors, Op), Is32Bit};
}

static Bits getBits(const Number &N, Condition Test) {
  return Test.Is32Bit ? N.Known.low() : N.Known;
}

template <typename Half> static bool areApart(const Half &L, const Half &R) {
  return L.UMin > R.UMax || L.UMax < R.UMin || L.SMin > R.SMax ||
         L.SMax < R.SMin;
}

template <typename Half>
static bool alwaysOrdered(JumpOp Op, const Half &L, const Half &R) {
  switch (Op) {
  case JumpOp::Gt:
    return L.UMin > R.UMax;
  case JumpOp::Ge:
    return L.UMin >= R.UMax;
  case JumpOp::Lt:
    return L.UMax < R.UMin;
  case JumpOp::Le:
    return L.UMax <= R.UMin;
  case JumpOp::SGt:
    return L.SMin > R.SMax;
  case JumpOp::SGe:
    return L.SMin >= R.SMax;
  case JumpOp::SLt:
    return L.SMax < R.SMin;
  case JumpOp::SLe:
    return L.SMax <= R.SMin;
  default:
    llvm_unreachable("not an order");
  }
}

static bool alwaysHolds(Condition Test, const Number &L, const Number &R,
                        KernelVersion Kernel) {
  Bits A = getBits(L, Test), B = getBits(R, Test);
  switch (Test.Op) {
  case JumpOp::Eq:
    return !A.Mask && A == B;
  case JumpOp::Ne:
    if (!(A.Mask | B.Mask) || Kernel.has(Capability::DecidedByBits))
      if ((A.Ones ^ B.Ones) & ~(A.Mask | B.Mask))
        return true;
    return Kernel.has(Capability::DecidedConstantOnLeft) &&
           (areApart(L.Low, R.Low) ||
            (!Test.Is32Bit && areApart(L.Wide, R.Wide)));
  case JumpOp::Set:
    return !(A.Mask && B.Mask) && (A.Ones & B.Ones);
  case JumpOp::Clear:
    return !(A.Mask && B.Mask) && !(A.getMax() & B.getMax());
  default:
    return Test.Is32Bit ? alwaysOrdered(Test.Op, L.Low, R.Low)
                        : alwaysOrdered(Test.Op, L.Wide, R.Wide);
  }
}

static bool isImpossible(Condition Test, Number L, Number R,
                         KernelVersion Kernel) {
  assume(Test, L, R, Kernel);
  return L.isEmpty() || R.isEmpty();
}

std::optional<bool> model::decide(Condition Test, const Number &L,
                                  const Number &R, KernelVersion Kernel) {
  if (getBits(R, Test).Mask &&
      !Kernel.has(getBits(L, Test).Mask ? Capability::RangeComparisons
                                        : Capability::DecidedConstantOnLeft))
    return std::nullopt;
  if (alwaysHolds(Test, L, R, Kernel))
    return true;
  if (alwaysHolds(Test.negated(), L, R, Kernel))
    return false;
  if (Kernel.has(Capability::ImpossibleBranches)) {
    if (isImpossible(Test, L, R, Kernel))
      return false;
    if (isImpossible(Test.negated(), L, R, Kernel))
      return true;
  }
  return std::nullopt;
}

/// Takes a constant off the ends of \p Range.
template <typename Half>
static void exclude(Half &Range, const Half &Constant) {
  if (Constant.UMin != Constant.UMax || Range.UMin == Range.UMax)
    return;
  Range.UMin += Range.UMin == Constant.UMin;
  Range.UMax -= Range.UMax == Constant.UMin;
  if (Range.SMin == Range.SMax)
    return;
  Range.SMin += Range.SMin == Constant.SMin;
  Range.SMax -= Range.SMax == Constant.SMin;
}

template <typename Half> static void limit(JumpOp Op, Half &L, Half &R) {
  using Unsigned = typename Half::Unsigned;
  const Half Any;
  Unsigned Gap = Op == JumpOp::Lt || Op == JumpOp::SLt;
  switch (Op) {
  case JumpOp::Eq:
    L.limitUnsigned(R.UMin, R.UMax);
    L.limitSigned(R.SMin, R.SMax);
    R = L;
    break;
  case JumpOp::Ne:
    exclude(L, R);
    exclude(R, L);
    break;
  case JumpOp::Lt:
  case JumpOp::Le:
    L.limitUnsigned(Any.UMin, R.UMax - Gap);
    R.limitUnsigned(L.UMin + Gap, Any.UMax);
    break;
  case JumpOp::SLt:
  case JumpOp::SLe:
    L.limitSigned(Any.SMin, Unsigned(R.SMax) - Gap);
    R.limitSigned(Unsigned(L.SMin) + Gap, Any.SMax);
    break;
  default:
    limit(Condition{Op, false}.swapped().Op, R, L);
    break;
  }
}

static void assumeBits(Condition Test, Number &N, uint64_t Tested,
                       KernelVersion Kernel) {
  if (Test.Op == JumpOp::Clear) {
    Bits Rest = N.Known.keep(~Tested);
    if (Kernel.has(Capability::BitTestForgetsBounds))
      N = {};
    N.Known = Rest;
  } else if (isPowerOf2_64(Tested)) {
    N.Known = {N.Known.Ones | Tested, N.Known.Mask & ~Tested};
  }
}

void model::assume(Condition Test, Number &L, Number &R, KernelVersion Kernel) {
  Bits A = getBits(L, Test), B = getBits(R, Test);
  bool ComparesRanges = Kernel.has(Capability::RangeComparisons);
  bool Equates = Test.Op == JumpOp::Eq && !Test.Is32Bit;
  if (!ComparesRanges && A.Mask && B.Mask && !Equates)
    return;
  // Old kernels learn only of what is compared with a constant.
  Number &Tested = B.Mask ? R : L;
  // What equals a constant was given its bounds, whatever it had before.
  if (!ComparesRanges && Test.Op == JumpOp::Eq && !(A.Mask && B.Mask)) {
    Tested.Low = {};
    Tested.Wide = Test.Is32Bit ? Tested.Wide : Bounds<uint64_t>();
  }
  if (Test.Op == JumpOp::Set || Test.Op == JumpOp::Clear) {
    if (!B.Mask)
      assumeBits(Test, L, B.Ones, Kernel);
    else if (!A.Mask)
      assumeBits(Test, R, A.Ones, Kernel);
  } else if (Test.Op != JumpOp::Ne || ComparesRanges) {
    if (Test.Is32Bit)
      limit(Test.Op, L.Low, R.Low);
    else
      limit(Test.Op, L.Wide, R.Wide);
  }
  if (Test.Op == JumpOp::Eq) {
    Bits Both = A.intersect(B);
    L.Known = Test.Is32Bit ? L.Known.withLow(Both) : Both;
    R.Known = Test.Is32Bit ? R.Known.withLow(Both) : Both;
  }
  if (!Kernel.has(Capability::SharedHalves) && !(A.Mask && B.Mask)) {
    if (Test.Is32Bit)
      Tested.deriveFromLow();
    else
      Tested.deriveFromWide();
  }
  L.tighten(Kernel);
  R.tighten(Kernel);
  // The verifier has followed a branch that cannot be taken, and starts afresh.
  if (ComparesRanges && !Kernel.has(Capability::ImpossibleBranches))
    for (Number *N : {&L, &R})
      if (N->isEmpty())
        *N = {N->Known, {}, {}};
}
