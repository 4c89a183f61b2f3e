//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The dual simplex method, in exact arithmetic. Every atom has bounds, so it
// can start from the corner that the objective favours. Each step then lowers a
// bound that is valid already, and giving up early is safe.
//
//===----------------------------------------------------------------------===//

#include "Prove/Linear.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::bpf::prove;

Linear &Linear::add(const Linear &Other, const Integer &Factor) {
  if (Factor == 0)
    return *this;
  Constant += Other.Constant * Factor;
  for (const auto &[A, Times] : Other.Terms) {
    auto *Place = partition_point(
        Terms, [Wanted = A](const Term &T) { return T.first < Wanted; });
    if (Place == Terms.end() || Place->first != A)
      Terms.insert(Place, {A, Times * Factor});
    else if ((Place->second += Times * Factor) == 0)
      Terms.erase(Place);
  }
  return *this;
}

Integer Solver::getStride(const Linear &Form) const {
  Integer Stride(0);
  for (const auto &[A, Factor] : Form.Terms)
    Stride = gcd(Stride, abs(Factor) * Domains[A].Stride);
  return Stride == 0 ? Integer(1) : Stride;
}

Integer Solver::getResidue(const Linear &Form) const {
  Integer Sum = Form.Constant;
  for (const auto &[A, Factor] : Form.Terms)
    Sum += Factor * Domains[A].Residue;
  return Sum;
}

static Integer roundDown(Integer Value, Integer Stride, Integer Residue) {
  return Value - floorMod(Value - Residue, Stride);
}

Linear Solver::sharpen(Linear Fact) const {
  return Fact - floorMod(getResidue(Fact), getStride(Fact));
}

Integer Solver::getCeiling(const Linear &Form) const {
  Integer Sum = Form.Constant;
  for (const auto &[A, Factor] : Form.Terms)
    Sum += Factor * (Factor > 0 ? Domains[A].Max : Domains[A].Min);
  return Sum;
}

SmallVector<const Linear *, 32> Solver::slice(ArrayRef<const Linear *> Facts,
                                              const Linear &Form,
                                              ArrayRef<Atom> Others,
                                              size_t MostAtoms) {
  Columns.resize(Domains.size(), -1);
  for (Atom A : Slice)
    Columns[A] = -1;
  Slice.clear();
  auto Include = [&](const Linear &L) {
    for (const Linear::Term &T : L.Terms)
      if (Columns[T.first] < 0) {
        Columns[T.first] = Slice.size();
        Slice.push_back(T.first);
      }
  };
  Include(Form);
  for (Atom A : Others)
    Include(Linear::of(A));
  // The nearest facts come first, and are the likeliest to matter.
  SmallVector<const Linear *, 32> Found, Rest(Facts);
  for (size_t Before = 0; Before != Slice.size();) {
    Before = Slice.size();
    Work += Rest.size();
    erase_if(Rest, [&](const Linear *Fact) {
      size_t Inside = count_if(Fact->Terms, [&](const Linear::Term &T) {
        return Columns[T.first] >= 0;
      });
      if (!Inside || Slice.size() + Fact->Terms.size() - Inside > MostAtoms)
        return false;
      Include(*Fact);
      Found.push_back(Fact);
      return true;
    });
  }
  return Found;
}

namespace {
/// What a row or a column stands for.
struct Quantity {
  /// Why it is not negative. Null if a domain says so.
  const Linear *Fact = nullptr;
  /// The atom whose distance from its start it is, if any.
  int Distance = -1;
};

/// A quantity that must not be negative, in terms of others that are zero at
/// the current corner: a denominator, a constant, and a factor for each column.
struct Row {
  Integer Denominator{1}, Constant{0};
  SmallVector<Integer, 24> Factors;
  Quantity Is;

  void reduce();
  /// Puts \p Pivot in the place of the quantity in \p Column.
  void substitute(const Row &Pivot, unsigned Column);
};
} // namespace

void Row::reduce() {
  if (Denominator == 1)
    return;
  Integer Divisor = gcd(Denominator, abs(Constant));
  for (const Integer &Factor : Factors)
    if (Divisor != 1 && Factor != 0)
      Divisor = gcd(Divisor, abs(Factor));
  if (Divisor == 1)
    return;
  Denominator = floorDiv(Denominator, Divisor);
  Constant = floorDiv(Constant, Divisor);
  for (Integer &Factor : Factors)
    Factor = floorDiv(Factor, Divisor);
}

void Row::substitute(const Row &Pivot, unsigned Column) {
  Integer Times = std::exchange(Factors[Column], Integer(0));
  if (Pivot.Denominator != 1) {
    Denominator *= Pivot.Denominator;
    Constant *= Pivot.Denominator;
    for (Integer &Factor : Factors)
      Factor *= Pivot.Denominator;
  }
  Constant += Times * Pivot.Constant;
  for (auto [Factor, More] : zip_equal(Factors, Pivot.Factors))
    if (More != 0)
      Factor += Times * More;
  reduce();
}

namespace {
/// Most facts are never broken and never touched by a step, so they get no row.
class Tableau {
public:
  Tableau(ArrayRef<int> Columns, uint64_t &Work)
      : Columns(Columns), Work(Work) {}
  std::optional<Integer> maximize(const Linear &Objective,
                                  SmallVectorImpl<const Linear *> &Facts,
                                  std::optional<Integer> Enough);
  /// Leaves \p Found as it is if the search was given up.
  void describe(const Linear &Objective, Optimum &Found) const;

  /// A column begins as the distance of its atom from the bound that it starts
  /// at.
  struct Column {
    Atom Of;
    Domain Box;
    bool StartsAtMax = false, HasMoved = false;
    const Linear *MinFact = nullptr, *MaxFact = nullptr;
    Quantity Is = {};
  };
  SmallVector<Column, 40> Atoms;

private:
  Integer getValueAtStart(const Linear &Form) const;
  void addRow(const Linear &Form, const Linear *Fact);
  void release(Column &C, SmallVectorImpl<const Linear *> &Waiting);
  void pivot(Row &Broken, unsigned On);

  ArrayRef<int> Columns;
  uint64_t &Work;
  /// The first is the objective.
  SmallVector<Row, 24> Rows;
  /// The row that has ended the search, by its bound or by a contradiction.
  const Row *Decisive = nullptr;
  bool IsFeasible = false;
};
} // namespace

Integer Tableau::getValueAtStart(const Linear &Form) const {
  Integer Sum = Form.Constant;
  for (const auto &[A, Factor] : Form.Terms) {
    const Column &C = Atoms[Columns[A]];
    Sum += Factor * (C.StartsAtMax ? C.Box.Max : C.Box.Min);
  }
  return Sum;
}

/// No atom of \p Form may have moved.
void Tableau::addRow(const Linear &Form, const Linear *Fact) {
  Row &R = Rows.emplace_back();
  R.Is.Fact = Fact;
  R.Constant = getValueAtStart(Form);
  R.Factors.resize(Atoms.size());
  for (const auto &[A, Factor] : Form.Terms)
    if (const Column &C = Atoms[Columns[A]]; C.Box.Min != C.Box.Max)
      R.Factors[Columns[A]] = C.StartsAtMax ? -Factor : Factor;
  Work += Atoms.size();
}

/// Makes the rows that matter once the atom of \p C moves.
void Tableau::release(Column &C, SmallVectorImpl<const Linear *> &Waiting) {
  if (std::exchange(C.HasMoved, true))
    return;
  addRow(C.StartsAtMax ? Linear::of(C.Of) - C.Box.Min
                       : Linear(C.Box.Max) - Linear::of(C.Of),
         C.StartsAtMax ? C.MinFact : C.MaxFact);
  erase_if(Waiting, [&](const Linear *Fact) {
    bool IsTouched = is_contained(make_first_range(Fact->Terms), C.Of);
    if (IsTouched)
      addRow(*Fact, Fact);
    return IsTouched;
  });
}

void Tableau::pivot(Row &Broken, unsigned On) {
  std::swap(Broken.Is, Atoms[On].Is);
  std::swap(Broken.Denominator, Broken.Factors[On]);
  Broken.Constant = -Broken.Constant;
  for (auto [Index, Factor] : enumerate(Broken.Factors))
    if (Index != On)
      Factor = -Factor;
  for (Row &R : Rows)
    if (&R != &Broken && R.Factors[On] != 0) {
      R.substitute(Broken, On);
      Work += R.Factors.size();
    }
}

/// Returns nothing if no corner suits the facts.
std::optional<Integer> Tableau::maximize(const Linear &Objective,
                                         SmallVectorImpl<const Linear *> &Facts,
                                         std::optional<Integer> Enough) {
  constexpr unsigned MostSteps = 100;
  for (const auto &[A, Factor] : Objective.Terms)
    Atoms[Columns[A]].StartsAtMax = Factor > 0;
  for (auto [Index, C] : enumerate(Atoms))
    C.Is = {C.StartsAtMax ? C.MaxFact : C.MinFact, int(Index)};
  addRow(Objective, nullptr);
  erase_if(Facts, [&](const Linear *Fact) {
    bool IsBroken = getValueAtStart(*Fact) < 0;
    if (IsBroken)
      addRow(*Fact, Fact);
    return IsBroken;
  });
  Integer Bound = Rows[0].Constant;
  // An overflow here costs only the steps that are left.
  SaveAndRestore Outside(Integer::HasOverflowed);
  for (unsigned Step = 0; Step < MostSteps && !Integer::HasOverflowed; ++Step) {
    const Row &Goal = Rows[0];
    Bound = floorDiv(Goal.Constant, Goal.Denominator);
    const Row *Broken =
        find_if(drop_begin(Rows), [](const Row &R) { return R.Constant < 0; });
    IsFeasible = Broken == Rows.end();
    if (IsFeasible || Bound <= Enough) {
      Decisive = &Goal;
      break;
    }
    // Mending the worst first takes about a third fewer steps.
    for (const Row &R : make_range<const Row *>(Broken, Rows.end()))
      if (R.Constant < 0 && floorDiv(R.Constant, R.Denominator) <
                                floorDiv(Broken->Constant, Broken->Denominator))
        Broken = &R;
    std::optional<unsigned> Best;
    for (auto [Index, Factor] : enumerate(Broken->Factors))
      if (Factor > 0 && (!Best || Goal.Factors[Index] * Broken->Factors[*Best] >
                                      Goal.Factors[*Best] * Factor))
        Best = Index;
    if (!Best) {
      Decisive = Broken;
      return std::nullopt;
    }
    size_t Number = Broken - Rows.begin();
    release(Atoms[*Best], Facts);
    pivot(Rows[Number], *Best);
  }
  return Bound;
}

void Tableau::describe(const Linear &Objective, Optimum &Found) const {
  if (!Decisive)
    return;
  Found.Reasons = {Decisive->Is.Fact};
  for (auto [Factor, C] : zip_equal(Decisive->Factors, Atoms))
    if (Factor != 0)
      Found.Reasons.push_back(C.Is.Fact);
  // An atom with only one value has no factor in any row.
  for (const Linear *Form : to_vector(Found.Reasons))
    for (Atom A : make_first_range((Form ? *Form : Objective).Terms))
      if (const Column &C = Atoms[Columns[A]]; C.Box.Min == C.Box.Max)
        Found.Reasons.append({C.MinFact, C.MaxFact});
  erase(Found.Reasons, nullptr);
  if (!IsFeasible)
    return;
  for (const Column &C : Atoms)
    Found.Corner[C.Of] = {C.StartsAtMax ? C.Box.Max : C.Box.Min, true};
  for (const Row &R : Rows)
    if (R.Is.Distance >= 0) {
      const Column &C = Atoms[R.Is.Distance];
      Integer Move = C.StartsAtMax ? -R.Constant : R.Constant,
              Whole = floorDiv(Move, R.Denominator);
      Found.Corner[C.Of].Floor += Whole;
      Found.Corner[C.Of].IsWhole = Whole * R.Denominator == Move;
    }
}

/// Of facts that differ only in their constants, keeps the strictest.
static void dropWeaker(SmallVectorImpl<const Linear *> &Facts) {
  auto *End = Facts.begin();
  for (const Linear *Fact : Facts) {
    auto *Same = std::find_if(Facts.begin(), End, [&](const Linear *Kept) {
      return Kept->Terms == Fact->Terms;
    });
    if (Same == End)
      *End++ = Fact;
    else if (Fact->Constant < (*Same)->Constant)
      *Same = Fact;
  }
  Facts.erase(End, Facts.end());
}

std::optional<Integer> Solver::solve(SmallVectorImpl<const Linear *> &Relevant,
                                     const Linear &Objective,
                                     std::optional<Integer> Enough,
                                     Optimum *Details) {
  Tableau Problem(Columns, Work);
  for (Atom A : Slice)
    Problem.Atoms.push_back({A, Domains[A]});
  for (const Linear *Fact : Relevant) {
    if (Fact->Terms.size() != 1)
      continue;
    const auto &[A, Factor] = Fact->Terms[0];
    Tableau::Column &C = Problem.Atoms[Columns[A]];
    Integer Limit =
        roundDown(floorDiv(Fact->Constant, abs(Factor)), C.Box.Stride,
                  Factor > 0 ? -C.Box.Residue : C.Box.Residue);
    if (Factor > 0 && -Limit > C.Box.Min)
      std::tie(C.Box.Min, C.MinFact) = std::pair(-Limit, Fact);
    else if (Factor < 0 && Limit < C.Box.Max)
      std::tie(C.Box.Max, C.MaxFact) = std::pair(Limit, Fact);
    if (C.Box.Min <= C.Box.Max)
      continue;
    if (Details) {
      Details->Reasons = {C.MinFact, C.MaxFact};
      erase(Details->Reasons, nullptr);
    }
    return std::nullopt;
  }
  erase_if(Relevant,
           [](const Linear *Fact) { return Fact->Terms.size() == 1; });
  dropWeaker(Relevant);
  std::optional<Integer> Bound = Problem.maximize(Objective, Relevant, Enough);
  if (Details)
    Problem.describe(Objective, *Details);
  if (!Bound)
    return std::nullopt;
  return roundDown(*Bound, getStride(Objective), getResidue(Objective));
}

std::optional<Integer> Solver::maximize(ArrayRef<const Linear *> Facts,
                                        const Linear &Objective,
                                        std::optional<Integer> Enough) {
  SmallVector<const Linear *, 32> Relevant = slice(Facts, Objective);
  SmallVector<Integer, 512> Question = {Enough.has_value(), Enough.value_or(0),
                                        int64_t(Slice.size())};
  for (Atom A : Slice)
    Question.append({Domains[A].Min, Domains[A].Max, Domains[A].Stride,
                     Domains[A].Residue});
  auto Spell = [&](const Linear *Form) {
    Question.append({int64_t(Form->Terms.size()), Form->Constant});
    for (const auto &[A, Factor] : Form->Terms)
      Question.append({Columns[A], Factor});
  };
  Spell(&Objective);
  for_each(Relevant, Spell);
  Work += Question.size();
  XXH128_hash_t Hash =
      xxh3_128bits({reinterpret_cast<const uint8_t *>(Question.data()),
                    Question.size_in_bytes()});
  auto [Answer, IsNew] = Answers.try_emplace({Hash.low64, Hash.high64});
  if (IsNew)
    Answer->second = solve(Relevant, Objective, Enough);
  return Answer->second;
}

Optimum Solver::explain(ArrayRef<const Linear *> Facts, const Linear &Objective,
                        std::optional<Integer> Enough, ArrayRef<Atom> Others) {
  constexpr size_t MostAtoms = 64;
  SmallVector<const Linear *, 32> Relevant =
      slice(Facts, Objective, Others, MostAtoms);
  Work += Relevant.size() * Relevant.size() / 4;
  Optimum Found;
  Found.Reasons.assign(Relevant);
  Found.Bound = solve(Relevant, Objective, Enough, &Found);
  return Found;
}
