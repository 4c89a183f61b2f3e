//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What holds in a loop may depend on a flag, a state or a pointer that is null
// until something is found. The head then has separate bounds for the rounds in
// which that slot has each value that it is tested for, or lies between them.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"

using namespace llvm;
using namespace llvm::bpf::prove;

/// \p Gap is being compared with zero.
void Interpreter::noteEqualityTest(const Linear &Gap) {
  if (Gap.Terms.size() != 1 || abs(Gap.Terms[0].second) != 1)
    return;
  auto [Slot, Sign] = Gap.Terms[0];
  if (const Value *Owner = Atoms[Slot].Owner)
    Joins[Owner].Tested[Slot].insert(-Gap.Constant * Sign);
}

/// The first mode is that of the least of \p Values.
static std::vector<Mode> makeModes(const Linear &Flag,
                                   const std::set<Integer> &Values,
                                   const std::vector<Shape> &Shapes) {
  std::vector<Mode> Modes;
  for (auto Value = Values.begin(); Value != Values.end(); ++Value) {
    Linear Gap = Flag - *Value;
    Modes.push_back({{Gap, -Gap}, Shapes});
    if (auto Next = std::next(Value); Next == Values.end())
      Modes.push_back({{Gap - 1}, Shapes});
    else if (*Next > *Value + 1)
      Modes.push_back({{Gap - 1, Linear(*Next - 1) - Flag}, Shapes});
  }
  Modes.push_back({{Linear(*Values.begin() - 1) - Flag}, Shapes});
  return Modes;
}

/// Returns whether any loop has got modes.
bool Interpreter::addModes() {
  constexpr size_t MostFlags = 2, MostStates = 8, MostShapes = 24;
  bool HasAdded = false;
  for (Join &J : make_second_range(Joins)) {
    if (J.Returns.empty() || !J.Modes.empty())
      continue;
    std::vector<Shape> Open;
    for (const Shape &S : J.Shapes)
      if (S.IsInUse && S.IsWanted && deservesCases(S) &&
          Open.size() < MostShapes &&
          (S.IsDropped || *min_element(S.Thresholds) < S.Assumed))
        Open.push_back({S.Form, S.Thresholds});
    if (Open.empty())
      continue;
    for (const auto &[Slot, Tested] : J.Tested) {
      std::set<Integer> Values;
      for (const Way &W : J.Entries)
        if (Linear First = W.substitute(Linear::of(Slot)); First.isConstant())
          Values.insert(First.Constant);
      // A counter is tested for its last value, and a state for several.
      if (J.Modes.size() == MostFlags || Values.empty() ||
          (Tested.size() == 1 && !Values.count(*Tested.begin())))
        continue;
      if (Tested.size() <= MostStates)
        Values.insert(Tested.begin(), Tested.end());
      J.Modes.push_back(makeModes(Linear::of(Slot), Values, Open));
      HasAdded = true;
    }
  }
  return HasAdded;
}

/// Loosens the bounds of \p M until they hold for those of \p Ways that may
/// lead into it. Returns whether they did already.
bool Interpreter::admit(Mode &M, ArrayRef<Way> Ways, bool AreReturns) {
  SmallVector<Way, 2> Inside;
  for (const Way &W : Ways)
    if (Point *At = Facts.extend(W.From);
        all_of(M.Conditions, [&](const Linear &Condition) {
          return Facts.assume(At, W.substitute(Condition));
        }))
      Inside.push_back({At, W.Brings});
  if (Inside.empty())
    return true;
  bool DidHold = std::exchange(M.IsReached, true);
  for (Shape &S : M.Shapes) {
    if (S.IsDropped || !S.IsInUse)
      continue;
    std::optional<Integer> Needed =
        Facts.getMaxOnAllWays(Inside, S.Form, S.Assumed, S.getUsefulBound());
    if (Needed <= S.Assumed)
      continue;
    DidHold = false;
    if (AreReturns && S.Assumed)
      loosen(S, *Needed);
    else
      S.Assumed = Needed;
  }
  return DidHold;
}

void Interpreter::assumeModes(const Value *Owner) {
  Join &J = Joins[Owner];
  auto IsHere = [&](const Linear &Form) {
    return all_of(make_first_range(Form.Terms),
                  [&](Atom A) { return isAvailable(A, Owner); });
  };
  for (std::vector<Mode> &Modes : J.Modes) {
    const Linear &Gap = Modes[0].Conditions[0];
    std::vector<std::vector<Linear>> Cases;
    for (Mode &M : Modes) {
      M.IsInUse = IsHere(Gap);
      for (Shape &S : M.Shapes)
        S.IsInUse = IsHere(S.Form);
      if (M.IsInUse)
        admit(M, J.Entries, /*AreReturns=*/false);
      if (!M.IsInUse || !M.IsReached)
        continue;
      Cases.push_back(M.Conditions);
      for (const Shape &S : M.Shapes)
        if (S.IsInUse && !S.IsDropped && S.Assumed)
          Cases.back().push_back(Linear(*S.Assumed) - S.Form);
    }
    if (Cases.empty())
      continue;
    const Point *Before = Now;
    Now = Facts.branch(Now, Cases, Gap.Terms[0].first);
    for (const Shape &S : Modes[0].Shapes)
      if (std::optional<Integer> Bound =
              S.IsInUse ? Facts.getMax(Now->Before->Ways, S.Form)
                        : std::nullopt;
          Bound && !Facts.isNonNegative(Before, Linear(*Bound) - S.Form))
        Facts.add(Now, Linear(*Bound) - S.Form);
  }
}

bool Interpreter::confirmModes(Join &J) {
  bool IsConfirmed = true;
  for (std::vector<Mode> &Modes : J.Modes)
    for (Mode &M : Modes)
      IsConfirmed &= !M.IsInUse || admit(M, J.Returns, /*AreReturns=*/true);
  return IsConfirmed;
}
