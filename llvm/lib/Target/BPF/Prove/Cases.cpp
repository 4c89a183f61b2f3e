//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The solver sees only what all ways through a join have in common, and it
// takes fractions for numbers. Where its best corner is one that no run can
// reach, the question is split into cases. A bound that does not rest on its
// own case holds for the other cases too, so a needless split costs little.
//
//===----------------------------------------------------------------------===//

#include "Prove/Knowledge.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf::prove;

namespace {
/// A bit for each split on the way to the current case.
using Splits = uint64_t;

struct Case {
  std::vector<Linear> Facts;
  /// For a way into a join.
  const Point *From = nullptr, *Until = nullptr;
};

struct Split {
  SmallVector<Case, 2> Cases;
  /// The one under which it is known that there are no other cases.
  Splits Needs = 0;
  const void *Of = nullptr;
};

/// How a corner stands to a fact, or to all those of a way.
enum Fit : uint8_t { Suits, MaySuit, Breaks };

class CaseSearch {
public:
  CaseSearch(Solver &Math, const Linear &Objective,
             std::optional<Integer> Enough, Integer Useful)
      : Math(Math), Objective(Objective), Greatest(Enough), Useful(Useful) {}
  void learn(const Point *From, const Point *Until, Splits Under);
  /// Shows that the objective is at most Greatest, which it raises if it must.
  /// Returns the splits on which that rests.
  Splits explore(unsigned Depth);

  Solver &Math;
  const Linear &Objective;
  std::optional<Integer> Greatest;
  /// Once Greatest is above this, the search is given up and shows nothing.
  Integer Useful;
  /// So many splits in a row may fail to lower the bound.
  unsigned MostIdle = 8;

private:
  bool isFlag(const Linear &Form) const;
  Splits exploreCase(const Case &C, unsigned Depth);
  std::optional<Integer> evaluate(const Linear &Form, const Optimum &At) const;
  Fit judge(const Linear &Fact, const Optimum &At, bool Matters) const;
  bool isRepeated(const Lookup &Load, const Optimum &At) const;
  Fit judge(const Point &Join, const Way &W, const Optimum &At) const;
  std::optional<Split> splitJoin(const Optimum &At,
                                 const DenseSet<Atom> *Touching) const;
  std::optional<Split> splitNonZero(const Optimum &At) const;
  std::optional<Split> splitLookups(const Optimum &At) const;
  std::optional<Split> splitFraction(const Optimum &At,
                                     const DenseSet<Atom> *Touching) const;
  std::optional<Split> chooseSplit(const Optimum &At) const;

  unsigned Steps = 0;
  /// The bounds before the splits on the way to the current case.
  SmallVector<Integer, 16> Bounds;
  /// In each of these, the latest come last.
  MapVector<const Linear *, Splits> Facts;
  std::vector<std::pair<const Linear *, Splits>> NonZeros;
  std::vector<std::pair<const Point *, Splits>> Joins;
  std::vector<std::pair<const Lookup *, Splits>> Lookups;
  /// What the cases speak of. The solver takes their facts too.
  SmallVector<Atom> News;
  DenseSet<const void *> Decided;
};
} // namespace

void CaseSearch::learn(const Point *From, const Point *Until, Splits Under) {
  SmallVector<const Point *, 32> Chain;
  for (; From && From != Until; From = From->Before)
    Chain.push_back(From);
  for (const Point *P : reverse(Chain)) {
    for (const Linear &Fact : P->Facts)
      Facts.try_emplace(&Fact, Under);
    for (const Linear &Form : P->NonZeros)
      NonZeros.push_back({&Form, Under});
    for (const Lookup &L : P->Lookups)
      Lookups.push_back({&L, Under});
    if (!P->Ways.empty())
      Joins.push_back({P, Under});
  }
}

/// Nothing if an atom has no value. This only guides the search.
std::optional<Integer> CaseSearch::evaluate(const Linear &Form,
                                            const Optimum &At) const {
  SaveAndRestore Outside(Integer::HasOverflowed);
  Integer Sum = Form.Constant;
  for (const auto &[A, Factor] : Form.Terms) {
    auto Value = At.Corner.find(A);
    if (Value == At.Corner.end())
      return std::nullopt;
    Sum += Factor * Value->second.Floor;
  }
  return Sum;
}

/// Unless it \p Matters, a fact about other atoms than the corner's is taken to
/// hold.
Fit CaseSearch::judge(const Linear &Fact, const Optimum &At,
                      bool Matters) const {
  if (std::optional<Integer> Value = evaluate(Fact, At))
    return *Value < 0 ? Breaks : Suits;
  return Matters || any_of(make_first_range(Fact.Terms),
                           [&](Atom A) { return At.Corner.contains(A); })
             ? MaySuit
             : Suits;
}

/// Whether the corner puts \p Load where another one is.
bool CaseSearch::isRepeated(const Lookup &Load, const Optimum &At) const {
  std::optional<Integer> Place = evaluate(Load.Place, At);
  return Place && any_of(make_first_range(Lookups), [&](const Lookup *Other) {
           return Other->Family == Load.Family &&
                  evaluate(Other->Place, At) == Place;
         });
}

Fit CaseSearch::judge(const Point &Join, const Way &W,
                      const Optimum &At) const {
  Fit Worst = Suits;
  // A join without slots is there only for the facts of its ways.
  bool Matters =
      W.Brings.empty() && any_of(W.From->Facts, [&](const Linear &Fact) {
        return judge(Fact, At, false) == MaySuit || evaluate(Fact, At);
      });
  for (const auto &[Slot, Value] : W.Brings)
    if (auto Held = At.Corner.find(Slot); Held != At.Corner.end()) {
      std::optional<Integer> Brought = evaluate(Value, At);
      if (Brought && *Brought != Held->second.Floor)
        return Breaks;
      Matters = true;
      if (!Brought)
        Worst = MaySuit;
    }
  if (Matters && any_of(W.Brings, [&](const auto &Slot) {
        return !At.Corner.contains(Slot.first) &&
               isFlag(Slot.second - Linear::of(Slot.first));
      }))
    Worst = MaySuit;
  for (const Point *P = W.From; P && P != Join.Before; P = P->Before) {
    Math.Work += P->Facts.size();
    for (const Linear &Fact : P->Facts)
      Worst = std::max(Worst, judge(Fact, At, Matters));
    if (Worst == Breaks || any_of(P->NonZeros, [&](const Linear &Form) {
          return evaluate(Form, At) == Integer(0);
        }))
      return Breaks;
    if (any_of(P->Lookups,
               [&](const Lookup &L) { return Matters || isRepeated(L, At); }))
      Worst = MaySuit;
    if (Worst == Suits && !P->Ways.empty() &&
        none_of(P->Ways, [&](const Way &Inner) {
          return judge(*P, Inner, At) == Suits;
        }))
      Worst = MaySuit;
  }
  return Worst;
}

/// The latest join that the corner may not have come through. The likeliest way
/// is tried first, since it is the one to end a hopeless search.
std::optional<Split>
CaseSearch::splitJoin(const Optimum &At, const DenseSet<Atom> *Touching) const {
  for (auto [Join, Under] : reverse(Joins)) {
    if (Decided.contains(Join) ||
        (Touching && none_of(make_first_range(Join->Ways[0].Brings),
                             [&](Atom A) { return Touching->contains(A); })))
      continue;
    SmallVector<std::pair<Fit, const Way *>, 4> Ways;
    for (const Way &W : Join->Ways)
      Ways.push_back({judge(*Join, W, At), &W});
    sort(Ways);
    if (Ways[0].first == Suits)
      continue;
    Split Found = {{}, Under, Join};
    for (const Way *W : make_second_range(Ways)) {
      Found.Cases.push_back({{}, W->From, Join->Before});
      for (const auto &[Slot, Value] : W->Brings)
        for (int64_t Sign : {1, -1})
          Found.Cases.back().Facts.push_back(
              Math.sharpen((Value - Linear::of(Slot)) * Sign));
    }
    return Found;
  }
  return std::nullopt;
}

std::optional<Split> CaseSearch::splitNonZero(const Optimum &At) const {
  for (auto [Form, Under] : reverse(NonZeros))
    if (!Decided.contains(Form) && evaluate(*Form, At) == Integer(0))
      return Split{
          {Case{{Math.sharpen(*Form - 1)}}, Case{{Math.sharpen(-*Form - 1)}}},
          Under,
          Form};
  return std::nullopt;
}

/// For two loads that the corner puts in one place.
std::optional<Split> CaseSearch::splitLookups(const Optimum &At) const {
  std::map<std::pair<unsigned, Integer>, std::pair<const Lookup *, Splits>>
      Later;
  for (auto [L, Under] : reverse(Lookups)) {
    std::optional<Integer> Place = evaluate(L->Place, At);
    if (!Place)
      continue;
    auto [Other, OtherUnder] =
        Later.try_emplace({L->Family, *Place}, L, Under).first->second;
    Linear Gap = L->Place - Other->Place, Change = L->Result - Other->Result;
    if (Gap.isConstant() || evaluate(Change, At) == Integer(0))
      continue;
    return Split{{Case{{Change, -Change, Gap, -Gap}},
                  Case{{Math.sharpen(Gap - 1)}},
                  Case{{Math.sharpen(-Gap - 1)}}},
                 Under | OtherUnder};
  }
  return std::nullopt;
}

/// The atom with the fewest values is the soonest settled.
std::optional<Split>
CaseSearch::splitFraction(const Optimum &At,
                          const DenseSet<Atom> *Touching) const {
  std::optional<std::pair<Integer, Atom>> Best;
  for (const auto &[A, Value] : At.Corner)
    if (std::pair Rank(Math.Domains[A].Max - Math.Domains[A].Min, A);
        !Value.IsWhole && (!Touching || Touching->contains(A)) &&
        (!Best || Rank < *Best))
      Best = Rank;
  if (!Best)
    return std::nullopt;
  Linear Excess = Linear::of(Best->second) - At.Corner.at(Best->second).Floor;
  return Split{{Case{{-Excess}}, Case{{Excess - 1}}}};
}

std::optional<Split> CaseSearch::chooseSplit(const Optimum &At) const {
  DenseSet<Atom> Decisive(from_range, make_first_range(Objective.Terms));
  for (const Linear *Reason : At.Reasons)
    Decisive.insert_range(make_first_range(Reason->Terms));
  std::optional<Split> Found = splitLookups(At);
  if (!Found)
    Found = splitJoin(At, &Decisive);
  if (!Found)
    Found = splitNonZero(At);
  if (!Found)
    Found = splitFraction(At, &Decisive);
  if (!Found)
    Found = splitJoin(At, nullptr);
  return Found ? Found : splitFraction(At, nullptr);
}

/// Whether \p Form sets a slot to a constant, a truth value or a byte.
bool CaseSearch::isFlag(const Linear &Form) const {
  return Math.getCeiling(Form) + Math.getCeiling(-Form) <= 2 * UINT8_MAX ||
         Form.Terms.size() == 1;
}

Splits CaseSearch::exploreCase(const Case &C, unsigned Depth) {
  size_t NumFacts = Facts.size(), NumNonZeros = NonZeros.size(),
         NumJoins = Joins.size(), NumLookups = Lookups.size();
  Splits Own = Splits(1) << Depth;
  learn(C.From, C.Until, Own);
  // The conditions of a way, or the flags that it sets, may rule it out.
  constexpr size_t MostNews = 12;
  size_t NumNews = News.size();
  auto Note = [&](const Linear &Fact) {
    for (Atom A : make_first_range(Fact.Terms))
      if (News.size() < NumNews + MostNews && !is_contained(News, A))
        News.push_back(A);
  };
  for (const auto &Fact : drop_begin(Facts, NumFacts))
    Note(*Fact.first);
  for (const Linear &Fact : C.Facts) {
    Facts.try_emplace(&Fact, Own);
    if (!C.From || isFlag(Fact))
      Note(Fact);
  }
  Splits Needed = explore(Depth + 1);
  News.resize(NumNews);
  while (Facts.size() > NumFacts)
    Facts.pop_back();
  NonZeros.resize(NumNonZeros);
  Joins.resize(NumJoins);
  Lookups.resize(NumLookups);
  return Needed;
}

Splits CaseSearch::explore(unsigned Depth) {
  constexpr size_t MostRecent = 24;
  constexpr unsigned StepsPerIdle = 25, MostDepth = 40;
  Optimum Found =
      Math.explain(to_vector<128>(reverse(make_first_range(Facts))), Objective,
                   Greatest, ArrayRef(News).take_back(MostRecent));
  std::optional<Split> Next;
  if (Found.Bound > Greatest && ++Steps < StepsPerIdle * MostIdle &&
      Depth < MostDepth &&
      (Depth < MostIdle || Found.Bound < Bounds[Depth - MostIdle]))
    Next = chooseSplit(Found);
  if (!Next) {
    Greatest = std::max(Greatest, Found.Bound);
    Splits Needed = 0;
    for (const Linear *Reason : Found.Reasons)
      Needed |= Facts.lookup(Reason);
    return Needed;
  }
  Splits Own = Splits(1) << Depth, All = Next->Needs;
  Decided.insert(Next->Of);
  Bounds.push_back(*Found.Bound);
  for (const Case &C : Next->Cases) {
    Splits Needed = exploreCase(C, Depth);
    if (!(Needed & Own) || Greatest > Useful) {
      All = Needed;
      break;
    }
    All |= Needed;
  }
  Bounds.pop_back();
  Decided.erase(Next->Of);
  return All & ~Own;
}

bool Knowledge::holdsOnAllWays(const Point *At, const Linear &Form,
                               bool IsPatient) {
  if (isNonNegative(At, Form))
    return true;
  Linear Lack = -Form;
  CaseSearch Search(Math, Lack, Integer(0), 0);
  if (IsPatient)
    Search.MostIdle *= 3;
  Search.learn(At, nullptr, 0);
  Search.explore(0);
  return Search.Greatest <= Integer(0);
}

std::optional<Integer> Knowledge::getMaxOnAllWays(ArrayRef<Way> Ways,
                                                  const Linear &Form,
                                                  std::optional<Integer> Enough,
                                                  Integer Useful) {
  for (const Way &W : Ways) {
    Linear Brought = W.substitute(Form);
    std::optional<Integer> Rough = getMax(W.From, Brought, Enough);
    if (Rough <= Enough)
      continue;
    if (Enough > Useful) {
      Enough = Rough;
      continue;
    }
    CaseSearch Search(Math, Brought, Enough, Useful);
    Search.learn(W.From, nullptr, 0);
    Search.explore(0);
    Enough =
        Search.Greatest > Useful ? Rough : std::min(Rough, Search.Greatest);
  }
  return Enough;
}
