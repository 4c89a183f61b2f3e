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

/// For a positive number that loses a digit in each round, or gains one, in
/// some common base.
static std::optional<Integer> countDigits(Knowledge &Facts,
                                          ArrayRef<Round> Rounds,
                                          const Linear &Number, bool Grows,
                                          Integer Highest, Integer Lowest) {
  for (int64_t Base : {256, 128, 16, 10, 8, 4, 2})
    if (all_of(Rounds, [&](Round R) {
          Linear Next = R.Back->substitute(Number);
          return Facts.isNonNegative(R.At, Grows ? Next - Number * Base
                                                 : Number - Next * Base);
        })) {
      Integer Count = 0;
      for (; Highest >= Lowest; Highest = floorDiv(Highest, Base))
        Count += 1;
      return Count;
    }
  return std::nullopt;
}

static std::optional<Measure> measure(Knowledge &Facts, ArrayRef<Round> Rounds,
                                      const Linear &Form, bool SplitsCases) {
  Measure Found;
  std::optional<Integer> Highest, MinusLowest, Change;
  for (Round R : Rounds) {
    Linear Fall = Form - R.Back->substitute(Form);
    std::optional<Integer> Rise = Facts.getMax(R.At, -Fall);
    if (SplitsCases && !Fall.isConstant())
      for (int64_t Least : {0, 1})
        if (Rise > Integer(-Least) && (!Least || Rise == Integer(0)) &&
            Facts.holdsOnAllWays(R.At, Fall - Least, /*IsPatient=*/Least))
          Rise = -Least;
    if (Rise > Integer(0))
      return std::nullopt;
    if (Rise == Integer(0)) {
      Point *Stays = Facts.extend(R.At), *Falls = Facts.extend(R.At);
      Found.Idle.push_back({Stays, R.Back});
      if (!SplitsCases || Facts.holdsOnAllWays(R.At, -Fall))
        continue;
      Facts.add(Stays, Fall);
      Facts.add(Stays, -Fall);
      Facts.add(Falls, Fall - 1);
      R.At = Falls;
      Rise = -1;
    }
    if (Rise) {
      Change = std::max(Change, Rise);
      Highest = std::max(Highest, Facts.getMax(R.At, Form));
      MinusLowest = std::max(MinusLowest, Facts.getMax(R.At, -Form));
    }
  }
  if (!Highest || !MinusLowest)
    return std::nullopt;
  Found.Falls = floorDiv(*Highest + *MinusLowest, -*Change) + 1;
  std::optional<Integer> Digits;
  if (Found.Idle.empty() && *MinusLowest < 0)
    Digits = countDigits(Facts, Rounds, Form, /*Grows=*/false, *Highest,
                         -*MinusLowest);
  else if (Found.Idle.empty() && *Highest < 0)
    Digits = countDigits(Facts, Rounds, -Form, /*Grows=*/true, *MinusLowest,
                         -*Highest);
  Found.Falls = std::min(Found.Falls, Digits.value_or(Found.Falls));
  return Found;
}

/// That a loop gets anywhere may rest on an earlier test of its first byte.
/// This is easier to see where it is left than where the loop around it ends.
void Interpreter::noteProgress(BasicBlock &Exit) {
  Loop *Inner = Loops.getLoopFor(Dominators[&Exit]->getIDom()->getBlock());
  if (!IsThorough || !Inner || Inner->contains(&Exit) || Inner->isOutermost())
    return;
  auto Head = Joins.find(Inner->getHeader());
  if (Head == Joins.end() || !Head->second.Here ||
      Head->second.Entries.size() != 1)
    return;
  for (const auto &[Slot, First] : Head->second.Entries[0].Brings)
    if (Linear Gain = Linear::of(Slot) - First;
        Facts.getMin(Now, Gain) == Integer(0) &&
        Facts.holdsOnAllWays(Now, Gain - 1, /*IsPatient=*/true))
      Facts.add(Now, Gain - 1);
}

std::optional<uint64_t> Interpreter::countDown(const Join &Head,
                                               bool SplitsCases) {
  constexpr int64_t MostFalls = 1 << 24;
  constexpr unsigned MostDigits = 6;
  std::vector<Round> Rounds;
  for (const Way &Back : SplitsCases ? Head.Returns : Head.Rounds)
    Rounds.push_back({Back.From, &Back});
  auto Shapes = to_vector(make_pointer_range(Head.Shapes));
  erase_if(Shapes, [&](const Shape *S) {
    return !S->IsInUse || (SplitsCases && !deservesCases(*S));
  });
  uint64_t Total = 1;
  for (unsigned Digits = 0; !Rounds.empty(); ++Digits) {
    std::optional<Measure> Best;
    const Shape *Chosen = nullptr;
    for (const Shape *S : Shapes) {
      if (isOverBudget() || Digits == MostDigits)
        return std::nullopt;
      if (std::optional<Measure> M =
              measure(Facts, Rounds, S->Form, SplitsCases);
          M && M->Falls <= MostFalls &&
          (!Best || std::pair(M->Idle.size(), M->Falls) <
                        std::pair(Best->Idle.size(), Best->Falls))) {
        Best = std::move(M);
        Chosen = S;
      }
    }
    if (!Best)
      return std::nullopt;
    erase(Shapes, Chosen);
    Total = SaturatingMultiply<uint64_t>(
        Total, int64_t(std::max<Integer>(Best->Falls, 0)) + 1);
    Rounds = std::move(Best->Idle);
  }
  return std::min<uint64_t>(Total, INT64_MAX);
}

/// For a loop that clears the lowest bit of a number until none is left.
std::optional<uint64_t> Interpreter::countClearedBits(BasicBlock &Head) {
  for (PHINode &Phi : Head.phis()) {
    auto Clears = [&](BasicBlock *From) {
      if (!Dominators.dominates(&Head, From) || !Edges.count({From, &Head}))
        return true;
      Point *At = Edges.at({From, &Head}).At;
      return clearsLowestBit(Phi.getIncomingValueForBlock(From), &Phi) &&
             isSure(At, getExact(At, &Phi, /*IsSigned=*/false) - 1);
    };
    if (Relevant.contains(&Phi) && all_of(Phi.blocks(), Clears))
      return Phi.getType()->getIntegerBitWidth() + 1;
  }
  return std::nullopt;
}

std::optional<uint64_t> Interpreter::countRounds(BasicBlock &Head) {
  const Join &J = Joins.at(&Head);
  std::optional<uint64_t> Fewest = countDown(J, /*SplitsCases=*/false);
  auto Consider = [&](std::optional<uint64_t> Rounds) {
    if (Rounds && (!Fewest || Rounds < Fewest))
      Fewest = Rounds;
  };
  Consider(countClearedBits(Head));
  if (IsThorough && (!Fewest || Fewest > FewEnoughRounds))
    Consider(countDown(J, /*SplitsCases=*/true));
  return Fewest;
}
