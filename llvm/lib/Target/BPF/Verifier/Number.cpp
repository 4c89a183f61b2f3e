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
using namespace llvm::bpf::model;

Bits Bits::between(uint64_t Min, uint64_t Max) {
  uint64_t Varying = maskTrailingOnes<uint64_t>(bit_width(Min ^ Max));
  return {Min & ~Varying, Varying};
}

Number Number::between(int64_t Min, int64_t Max) {
  Number Result;
  Result.Wide.limitSigned(Min, Max);
  Result.tighten();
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

static void deduce(Number &N) {
  limitLow(N.Low, N.Wide.UMin, N.Wide.UMax);
  limitLow(N.Low, N.Wide.SMin, N.Wide.SMax);
  exchangeSigns(N.Low);
  exchangeSigns(N.Wide);

  constexpr uint64_t High = ~uint64_t(UINT32_MAX);
  N.Wide.limitUnsigned((N.Wide.UMin & High) | N.Low.UMin,
                       (N.Wide.UMax & High) | N.Low.UMax);
  N.Wide.limitSigned((N.Wide.SMin & High) | N.Low.UMin,
                     (N.Wide.SMax & High) | N.Low.UMax);
  // An int that was extended, and then checked in 32 bits.
  if (N.Low.SMin >= 0 && isInt<32>(N.Wide.SMin) && isInt<32>(N.Wide.SMax))
    N.Wide.limitArc(N.Low.SMin, N.Low.SMax);
}

void Number::tighten() {
  limitByBits(Wide, Known);
  limitByBits(Low, Known);
  if (isConstant())
    return;
  deduce(*this);
  deduce(*this);
  Known = Known.intersect(Bits::between(Wide.UMin, Wide.UMax));
  Known = Known.withLow(Known.intersect(Bits::between(Low.UMin, Low.UMax)));
  limitByBits(Wide, Known);
  limitByBits(Low, Known);
}

/// Where both readings wrap, they overlap in two pieces, of which one may be
/// empty.
template <typename Half> static void dropEmptyPiece(Half &Range) {
  using Unsigned = typename Half::Unsigned;
  if (Range.SMin >= 0 || Range.SMax < 0)
    return;
  if (Range.UMax < Unsigned(Range.SMin))
    Range.limitUnsigned(0, Range.SMax);
  else if (Range.UMin > Unsigned(Range.SMax))
    Range.limitUnsigned(Range.SMin, -1);
}

/// The least number from \p Start on whose lower half is on the arc.
static uint64_t findOnArc(uint64_t Start, uint32_t First, uint32_t Last) {
  uint32_t Low = Start;
  return Low - First <= Last - First
             ? Start
             : SaturatingAdd<uint64_t>(Start, First - Low);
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

void Number::tightenFully() {
  if (isConstant() || isUnbounded())
    return;
  dropEmptyPiece(Low);
  dropEmptyPiece(Wide);
  using Arc = std::pair<uint32_t, uint32_t>;
  for (auto [First, Last] : {Arc(Low.UMin, Low.UMax), Arc(Low.SMin, Low.SMax)})
    Wide.limitUnsigned(findOnArc(Wide.UMin, First, Last),
                       ~findOnArc(~Wide.UMax, ~Last, ~First));
  if (Wide.UMin != Known.Ones || Wide.UMax != Known.getMax())
    Wide.limitUnsigned(
        findWithBits(Wide.UMin, Known),
        ~findWithBits(~Wide.UMax, {~Known.getMax(), Known.Mask}));
  if (!Wide.isEmpty() && !Low.isEmpty())
    tighten();
}

void Number::truncate(unsigned Bytes) {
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
  }
  tighten();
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
