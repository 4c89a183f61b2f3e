//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop ends if some bounded measure falls in each round. Where none does, one
// that never rises may account for some ways through the body, and others for
// the rest, as digits of a number that counts down.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"

using namespace llvm;
using namespace llvm::bpf::prove;

namespace {
/// One way through the body.
struct Round {
  const Point *At;
  const Way *Back;
};

struct Measure {
  /// How often it can fall.
  Integer Falls;
  /// The rounds in which it may stay as it is.
  std::vector<Round> Idle;
};
} // namespace

/// For a measure that loses a digit in each round, in some common base.
static std::optional<Integer> countDivisions(Knowledge &Facts,
                                             ArrayRef<Round> Rounds,
                                             const Linear &Form,
                                             Integer Highest, Integer Lowest) {
  for (int64_t Base : {256, 128, 16, 10, 8, 4, 2})
    if (all_of(Rounds, [&](Round R) {
          return Facts.isNonNegative(R.At,
                                     Form - R.Back->substitute(Form) * Base);
        })) {
      Integer Count = 0;
      for (; Highest >= Lowest; Highest = floorDiv(Highest, Base))
        Count += 1;
      return Count;
    }
  return std::nullopt;
}

static std::optional<Measure> measure(Knowledge &Facts, ArrayRef<Round> Rounds,
                                      const Linear &Form) {
  Measure Found;
  std::optional<Integer> Highest, MinusLowest, Change;
  for (Round R : Rounds) {
    std::optional<Integer> Rise =
        Facts.getMax(R.At, R.Back->substitute(Form) - Form);
    if (Rise > Integer(0))
      return std::nullopt;
    if (Rise == Integer(0)) {
      Found.Idle.push_back(R);
    } else if (Rise) {
      Change = std::max(Change, Rise);
      Highest = std::max(Highest, Facts.getMax(R.At, Form));
      MinusLowest = std::max(MinusLowest, Facts.getMax(R.At, -Form));
    }
  }
  if (!Highest || !MinusLowest)
    return std::nullopt;
  Found.Falls = floorDiv(*Highest + *MinusLowest, -*Change) + 1;
  if (Found.Idle.empty() && *MinusLowest < 0)
    Found.Falls = std::min(Found.Falls, countDivisions(Facts, Rounds, Form,
                                                       *Highest, -*MinusLowest)
                                            .value_or(Found.Falls));
  return Found;
}

static std::optional<Integer>
countDown(Knowledge &Facts, std::vector<Round> Rounds, ArrayRef<Shape> Shapes) {
  constexpr int64_t MostFalls = 1 << 24;
  Integer Total(1);
  while (!Rounds.empty()) {
    std::optional<Measure> Best;
    for (const Shape &S : Shapes)
      if (std::optional<Measure> M =
              S.IsInUse ? measure(Facts, Rounds, S.Form) : std::nullopt;
          M && M->Falls <= MostFalls &&
          (!Best || std::pair(M->Idle.size(), M->Falls) <
                        std::pair(Best->Idle.size(), Best->Falls)))
        Best = std::move(M);
    if (!Best)
      return std::nullopt;
    Total *= Best->Falls + 1;
    Rounds = std::move(Best->Idle);
  }
  return Total;
}

std::optional<uint64_t> Interpreter::countRounds(const Join &Head) {
  constexpr size_t MostWays = 32;
  std::vector<Round> Rounds;
  for (const Way &Back : Head.Rounds)
    Rounds.push_back({Back.From, &Back});
  while (!isOverBudget() && Rounds.size() <= MostWays) {
    if (std::optional<Integer> Total = countDown(Facts, Rounds, Head.Shapes))
      return int64_t(std::min(*Total, Integer(INT64_MAX)));
    std::vector<Round> Finer;
    bool IsFiner = false;
    for (Round R : Rounds) {
      Linear All;
      for (auto [Index, Slot] : enumerate(R.Back->Brings))
        All.add(Slot.second, Integer(Index + 1));
      SmallVector<const Point *> Cases;
      if (Facts.split(R.At, All, Head.Here, Cases))
        IsFiner = true;
      else
        Cases = {R.At};
      for (const Point *Case : Cases)
        Finer.push_back({Case, R.Back});
    }
    if (!IsFiner)
      break;
    Rounds = std::move(Finer);
  }
  return std::nullopt;
}
