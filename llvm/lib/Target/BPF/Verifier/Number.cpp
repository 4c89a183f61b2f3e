//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How the views of a number bound each other.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Number.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

Bits Bits::between(uint64_t Min, uint64_t Max) {
  uint64_t Varying = maskTrailingOnes<uint64_t>(bit_width(Min ^ Max));
  return {Min & ~Varying, Varying};
}

Number Number::between(int64_t Min, int64_t Max) {
  Number Result;
  Result.Wide.limitSigned(Min, Max);
  Result.tighten(NewestKernel);
  return Result;
}

Number Number::ofSize(unsigned Bytes) {
  if (Bytes == 8)
    return {};
  uint32_t Max = maskTrailingOnes<uint32_t>(8 * Bytes);
  Number Result{{0, Max}, {0, Max, 0, Max}, {}};
  Result.Low.limitArc(0, Max);
  return Result;
}

template <typename Half> static void limitByBits(Half &Range, Bits Known) {
  using Unsigned = typename Half::Unsigned;
  constexpr Unsigned Sign = Unsigned(1) << (Half::Width - 1);
  Unsigned Ones = Known.Ones, Mask = Known.Mask;
  Range.limitUnsigned(Ones, Ones | Mask);
  Range.limitSigned(Ones | (Mask & Sign), Ones | (Mask & ~Sign));
}

template <typename Half> static void exchangeSigns(Half &Range) {
  Range.limitArc(Range.UMin, Range.UMax);
  Range.limitArc(Range.SMin, Range.SMax);
}

/// The lower half counts up with the whole, as long as it does not go round.
static void limitLow(Bounds<uint32_t> &Low, uint64_t First, uint64_t Last) {
  if (Last - First <= UINT32_MAX)
    Low.limitArc(First, Last);
}

/// Where both readings wrap, they overlap in two pieces, of which one may be
/// empty. With \p KeepsOne, if neither is, the wider reading is forgotten.
template <typename Half> static void joinPieces(Half &Range, bool KeepsOne) {
  using Unsigned = typename Half::Unsigned;
  if (Range.SMin >= 0 || Range.SMax < 0)
    return;
  const Half Any;
  Unsigned First = Range.SMin, Last = Range.SMax;
  if (Range.UMax < First)
    Range.limitUnsigned(Any.UMin, Last);
  else if (Range.UMin > Last)
    Range.limitUnsigned(First, Any.UMax);
  else if (KeepsOne && Last - First < Range.UMax - Range.UMin)
    Range = {Any.UMin, Any.UMax, Range.SMin, Range.SMax};
  else if (KeepsOne)
    Range = {Range.UMin, Range.UMax, Any.SMin, Any.SMax};
  Range.limitArc(Range.UMin, Range.UMax);
}

/// Moves the ends of the interval from \p Begin to \p End inwards, until their
/// lower halves lie between \p First and \p Last. Either interval may wrap.
static void limitWide(Bounds<uint64_t> &Wide, uint64_t Begin, uint64_t End,
                      uint32_t First, uint32_t Last) {
  auto IsBetween = [&](uint32_t Low) { return Low - First <= Last - First; };
  uint64_t Up = IsBetween(Begin) ? 0 : uint32_t(First - Begin);
  uint64_t Down = IsBetween(End) ? 0 : uint32_t(End - Last);
  if (Up + Down > End - Begin)
    Wide.limitUnsigned(1, 0);
  else
    Wide.limitArc(Begin + Up, End - Down);
}

static void deduce(Number &N, KernelVersion Kernel) {
  bool Shares = Kernel.has(Capability::SharedHalves);
  if (Shares) {
    limitLow(N.Low, N.Wide.UMin, N.Wide.UMax);
    limitLow(N.Low, N.Wide.SMin, N.Wide.SMax);
  }
  exchangeSigns(N.Low);
  exchangeSigns(N.Wide);
  if (!Shares)
    return;
  if (Kernel.has(Capability::BoundsAcrossSign)) {
    joinPieces(N.Low, Kernel.has(Capability::SingleIntervals));
    joinPieces(N.Wide, Kernel.has(Capability::SingleIntervals));
  }
  if (Kernel.has(Capability::SingleIntervals)) {
    using Arc = std::pair<uint32_t, uint32_t>;
    for (auto [First, Last] :
         {Arc(N.Low.UMin, N.Low.UMax), Arc(N.Low.SMin, N.Low.SMax)}) {
      limitWide(N.Wide, N.Wide.UMin, N.Wide.UMax, First, Last);
      limitWide(N.Wide, N.Wide.SMin, N.Wide.SMax, First, Last);
    }
    return;
  }
  constexpr uint64_t High = ~uint64_t(UINT32_MAX);
  N.Wide.limitUnsigned((N.Wide.UMin & High) | N.Low.UMin,
                       (N.Wide.UMax & High) | N.Low.UMax);
  N.Wide.limitSigned((N.Wide.SMin & High) | N.Low.UMin,
                     (N.Wide.SMax & High) | N.Low.UMax);
  // An int that was extended, and then checked in 32 bits. The kernel copies
  // these bounds even over tighter ones.
  if (N.Low.SMin >= 0 && isInt<32>(N.Wide.SMin) && isInt<32>(N.Wide.SMax)) {
    N.Wide = {};
    N.Wide.limitArc(N.Low.SMin, N.Low.SMax);
  }
}

/// The least number from \p Start on that has the bits, or else \p Start.
static uint64_t findWithBits(uint64_t Start, Bits Known) {
  uint64_t Found = Known.getMax();
  if (Found < Start)
    return Start;
  for (uint64_t Open = Known.Mask; Open; Open -= bit_floor(Open))
    if (Found - bit_floor(Open) >= Start)
      Found -= bit_floor(Open);
  return Found;
}

/// Makes a constant of a number whose bits fit only one value in its bounds.
static void settleOnlyValue(Number &N) {
  // The kernel then overlooks that the bounds exclude it, unless it is zero.
  if (N.isConstant() && !N.isZero())
    N = Number::exactly(N.getConstant());
  uint64_t Top = bit_floor(N.Known.Mask);
  if (!Top || N.isEmpty() ||
      (N.Wide.UMin <= N.Known.getMax() - Top &&
       N.Wide.UMax >= N.Known.Ones + Top))
    return;
  uint64_t Least = findWithBits(N.Wide.UMin, N.Known);
  if (Least == ~findWithBits(~N.Wide.UMax, {~N.Known.getMax(), N.Known.Mask}))
    N = Number::exactly(Least);
}

void Number::tighten(KernelVersion Kernel) {
  bool SeesEmptiness = Kernel.has(Capability::ImpossibleBranches);
  if (SeesEmptiness && isEmpty())
    return;
  limitByBits(Wide, Known);
  limitByBits(Low, Known);
  if (isConstant())
    return;
  deduce(*this, Kernel);
  deduce(*this, Kernel);
  if (SeesEmptiness && isEmpty())
    return;
  Known = Known.intersect(Bits::between(Wide.UMin, Wide.UMax));
  Known = Known.withLow(Known.intersect(Bits::between(Low.UMin, Low.UMax)));
  limitByBits(Wide, Known);
  limitByBits(Low, Known);
  if (SeesEmptiness)
    settleOnlyValue(*this);
}

void Number::deriveFromLow() {
  Wide = {};
  if (!isUInt<32>(Known.getMax()))
    return;
  Wide.limitUnsigned(Low.UMin, Low.UMax);
  if (Low.SMin >= 0)
    Wide.limitSigned(Low.SMin, Low.SMax);
}

void Number::deriveFromWide() {
  Low = {};
  if (isUInt<32>(Wide.UMax))
    Low.limitUnsigned(Wide.UMin, Wide.UMax);
  if (isInt<32>(Wide.SMin) && isInt<32>(Wide.SMax))
    Low.limitSigned(Wide.SMin, Wide.SMax);
}

void Number::truncate(unsigned Bytes, KernelVersion Kernel) {
  if (fitsIn(Bytes))
    return;
  uint64_t Kept = maskTrailingOnes<uint64_t>(8 * Bytes);
  Known = Known.keep(Kept);
  Bounds<uint64_t> Whole = Wide;
  Wide = {};
  if (Bytes == 4) {
    Wide.limitArc(Low.UMin, Low.UMax);
  } else {
    Low = {};
    if ((Whole.UMin & ~Kept) == (Whole.UMax & ~Kept))
      Wide.limitArc(Whole.UMin & Kept, Whole.UMax & Kept);
    deriveFromWide();
  }
  tighten(Kernel);
}

void Number::signExtend(unsigned Bytes) {
  unsigned Width = 8 * Bytes;
  int64_t Min = SignExtend64(Wide.SMin, Width),
          Max = SignExtend64(Wide.SMax, Width);
  bool KeepsOrder =
      Wide.SMin >> Width == Wide.SMax >> Width && (Min < 0) == (Max < 0);
  *this =
      KeepsOrder ? between(Min, Max) : between(minIntN(Width), maxIntN(Width));
}
