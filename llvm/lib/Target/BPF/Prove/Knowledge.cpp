//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The solver works with fractions. What only holds for whole numbers is added
// here, by rounding the bounds of quotients.
//
//===----------------------------------------------------------------------===//

#include "Prove/Knowledge.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace llvm::bpf::prove;

Linear Way::substitute(const Linear &Form) const {
  Linear Result = Form;
  for (const auto &[A, Factor] : Form.Terms)
    for (const auto &[Slot, Value] : Brings)
      if (Slot == A)
        Result.add(Value - Linear::of(A), Factor);
  return Result;
}

Point *Knowledge::branch(const Point *Before,
                         ArrayRef<std::vector<Linear>> Cases,
                         std::optional<Atom> Decisive) {
  Point *Join = extend(Before);
  Join->Decisive = Decisive;
  for (ArrayRef<Linear> Facts : Cases) {
    Point *Case = extend(Before);
    for (const Linear &Fact : Facts)
      add(Case, Fact);
    Join->Ways.push_back({Case, {}});
  }
  return extend(Join);
}

Atom Knowledge::makeAtom(bool IsQuotient) {
  AreQuotients.push_back(IsQuotient);
  Math.Domains.emplace_back();
  return AreQuotients.size() - 1;
}

SmallVector<const Linear *, 64> Knowledge::collect(const Point *At) const {
  SmallVector<const Linear *, 64> Facts;
  for (; At; At = At->Before)
    append_range(Facts, make_pointer_range(reverse(At->Facts)));
  return Facts;
}

std::optional<Integer> Knowledge::getMax(const Point *At, const Linear &Form,
                                         std::optional<Integer> Enough) {
  if (Form.isConstant())
    return Form.Constant;
  return Math.maximize(collect(At), Form, Enough);
}

std::optional<Integer> Knowledge::getMax(ArrayRef<Way> Ways, const Linear &Form,
                                         std::optional<Integer> Enough) {
  std::optional<Integer> Most;
  for (const Way &W : Ways)
    Most = std::max(Most,
                    getMax(W.From, W.substitute(Form), std::max(Most, Enough)));
  return Most;
}

bool Knowledge::roundQuotients(Point *At, const Linear &Near) {
  SmallVector<const Linear *, 64> Facts = collect(At);
  Math.slice(Facts, Near);
  SmallVector<Atom> Quotients(Math.getSlice().begin(), Math.getSlice().end());
  // The high byte of a small number is a quotient too.
  erase_if(Quotients, [&](Atom A) {
    return !AreQuotients[A] && none_of(Near.Terms, [&](const Linear::Term &T) {
      return T.first == A && abs(T.second) > UINT8_MAX;
    });
  });
  // By value, since more facts move the earlier ones.
  SmallDenseMap<Atom, SmallVector<Linear, 2>, 16> Alone;
  for (const Linear *Fact : Facts)
    if (Fact->Terms.size() == 1 &&
        is_contained(Quotients, Fact->Terms[0].first))
      Alone[Fact->Terms[0].first].push_back(*Fact);
  for (Atom A : Quotients) {
    Linear Quotient = Linear::of(A);
    for (const Linear &Side : {Quotient, -Quotient}) {
      // What is known of it alone tells whether there is anything to gain.
      Integer Before = Math.getCeiling(Side), Floor = -Math.getCeiling(-Side);
      for (const Linear &Fact : Alone[A])
        if (Fact.Terms == Side.Terms)
          Floor = std::max(Floor, -Fact.Constant);
        else if (Fact.Terms[0].second == -Side.Terms[0].second)
          Before = std::min(Before, Fact.Constant);
      if (Before == Floor)
        break;
      std::optional<Integer> Max = getMax(At, Side);
      if (!Max)
        return false;
      if (*Max < Before)
        add(At, Alone[A].emplace_back(Linear(*Max) - Side));
    }
  }
  return true;
}

/// Notes that only the ways \p Left can have come through \p Join.
void Knowledge::adopt(Point *At, const Point &Join, ArrayRef<Way> Left) {
  if (Left.size() == 1) {
    At->Settled.push_back(&Join);
    for (const Point *P = Left[0].From; P && P != Join.Before; P = P->Before)
      append_range(At->Facts, P->Facts);
    for (const auto &[Slot, Value] : Left[0].Brings) {
      add(At, Value - Linear::of(Slot));
      add(At, Linear::of(Slot) - Value);
    }
    return;
  }
  for (const Linear &Shape : Join.Shapes) {
    std::optional<Integer> Most = getMax(Left, Shape);
    if (Most && !isNonNegative(At, Linear(*Most) - Shape))
      add(At, Linear(*Most) - Shape);
  }
}

/// A test of an error code or of a null pointer rules out ways through the join
/// that chose it, and those had blurred all else.
bool Knowledge::narrow(Point *At, const Linear &Form, bool IsNonZero,
                       unsigned Depth) {
  constexpr unsigned MostDepth = 4;
  SmallPtrSet<const Point *, 8> Settled;
  SmallPtrSet<const Way *, 8> RuledOut;
  for (const Point *Join = At; Join && Depth < MostDepth; Join = Join->Before) {
    Settled.insert_range(Join->Settled);
    RuledOut.insert_range(Join->RuledOut);
    if (Join->Ways.empty() || Settled.contains(Join) ||
        (Join->Ways[0].substitute(Form) == Form &&
         !is_contained(make_first_range(Form.Terms), Join->Decisive)))
      continue;
    SmallVector<Way, 2> Left;
    bool HasLearnt = false;
    for (const Way &W : Join->Ways) {
      if (RuledOut.contains(&W))
        continue;
      Point *Case = extend(W.From);
      bool IsPossible = IsNonZero
                            ? assumeNonZero(Case, W.substitute(Form), Depth + 1)
                            : assume(Case, W.substitute(Form), Depth + 1);
      if (IsPossible)
        Left.push_back({Case, W.Brings});
      else
        At->RuledOut.push_back(&W);
      HasLearnt |= !IsPossible || Case->IsNarrowed;
    }
    if (Left.empty())
      return false;
    if (HasLearnt) {
      adopt(At, *Join, Left);
      At->IsNarrowed = true;
    }
  }
  return true;
}

bool Knowledge::assume(Point *At, const Linear &Fact, unsigned Depth) {
  if (Math.getCeiling(-Fact) <= 0)
    return true;
  if (getMax(At, Fact, -1) < Integer(0))
    return false;
  add(At, Fact);
  for (const Point *P = At; P; P = P->Before)
    for (const Linear &NonZero : P->NonZeros)
      if (NonZero == Fact || NonZero == -Fact)
        add(At, Fact - 1);
  return narrow(At, Fact, /*IsNonZero=*/false, Depth) &&
         roundQuotients(At, Fact);
}

bool Knowledge::assumeNonZero(Point *At, const Linear &Form, unsigned Depth) {
  if (isNonNegative(At, Form))
    return assume(At, Form - 1, Depth);
  if (isNonNegative(At, -Form))
    return assume(At, -Form - 1, Depth);
  At->NonZeros.push_back(Form);
  return narrow(At, Form, /*IsNonZero=*/true, Depth);
}

SmallVector<Linear, 2> Knowledge::findCommon(const Point &Join) {
  constexpr size_t MostForms = 6, MostTerms = 3;
  auto GetOwn = [&](const Way &W) {
    SmallVector<const Linear *> Own;
    for (const Point *P = W.From; P && P != Join.Before; P = P->Before)
      append_range(Own, make_pointer_range(P->Facts));
    return Own;
  };
  SmallVector<Linear, 2> Forms;
  for (const Linear *Fact : GetOwn(Join.Ways[0]))
    if (Linear Form = *Fact - Fact->Constant; !Form.isConstant() &&
                                              Form.Terms.size() <= MostTerms &&
                                              !is_contained(Forms, Form))
      Forms.push_back(Form);
  for (const Way &W : drop_begin(Join.Ways)) {
    SmallDenseSet<Atom, 16> Mentioned;
    for (const Linear *Fact : GetOwn(W))
      Mentioned.insert_range(make_first_range(Fact->Terms));
    erase_if(Forms, [&](const Linear &Form) {
      return !all_of(Form.Terms, [&](const Linear::Term &T) {
        return Mentioned.contains(T.first);
      });
    });
  }
  SmallVector<Linear, 2> Common;
  for (const Linear &Form : ArrayRef(Forms).take_front(MostForms)) {
    std::optional<Integer> Most;
    for (const Way &W : Join.Ways)
      Most = std::max(Most, getMax(W.From, -Form, Most));
    if (Most && !isNonNegative(Join.Before, Form + *Most))
      Common.push_back(Form + *Most);
  }
  return Common;
}

/// Null if \p W contradicts what has been learnt \p Since the join.
Point *Knowledge::enterCase(const Point &Join, const Way &W,
                            ArrayRef<Linear> Since) {
  Point *Case = extend(W.From);
  Case->Facts = Since;
  for (const auto &[Slot, Value] : W.Brings) {
    add(Case, Value - Linear::of(Slot));
    add(Case, Linear::of(Slot) - Value);
  }
  // Two joins may rest on one condition.
  for (const Point *P = W.From; P && P != Join.Before; P = P->Before)
    if (!P->Facts.empty() && !getMax(Case, P->Facts.back()))
      return nullptr;
  return Case;
}

std::vector<Way> Knowledge::unfold(const Way &Whole, const Point *Limit) {
  constexpr size_t MostWays = 12;
  std::deque<Way> Pending = {Whole};
  std::vector<Way> Done;
  for (; !Pending.empty(); Pending.pop_front()) {
    const Way &Next = Pending.front();
    auto Decides = [&](const Point &Join) {
      return !Join.Ways.empty() && any_of(Next.Brings, [&](const auto &Slot) {
        return !(Join.Ways[0].substitute(Slot.second) == Slot.second);
      });
    };
    std::vector<Linear> Since;
    const Point *Join = Next.From;
    for (; Join && Join != Limit && !Decides(*Join); Join = Join->Before)
      append_range(Since, Join->Facts);
    if (!Join || Join == Limit ||
        Done.size() + Pending.size() + Join->Ways.size() > MostWays + 1) {
      Done.push_back(Next);
      continue;
    }
    for (const Way &W : Join->Ways) {
      Way Part = {enterCase(*Join, W, Since), Next.Brings};
      for (auto &[Slot, Value] : Part.Brings)
        Value = W.substitute(Value);
      if (Part.From && all_of(W.Brings, [&](const auto &Slot) {
            return getMax(Part.From, Linear::of(Slot.first)).has_value();
          }))
        Pending.push_back(std::move(Part));
    }
  }
  return Done;
}
