//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What holds in a loop may depend on a flag, a state or a pointer that is null
// until something is found. The head then has separate bounds for the rounds in
// which that slot is below its first value, at it, and above it.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"

using namespace llvm;
using namespace llvm::bpf::prove;

/// \p Gap is being compared with zero.
void Interpreter::noteEqualityTest(const Linear &Gap) {
  if (Gap.Terms.size() != 1 || !Atoms[Gap.Terms[0].first].Owner)
    return;
  Join &J = Joins[Atoms[Gap.Terms[0].first].Owner];
  if (!is_contained(J.Tested, Gap) && any_of(J.Entries, [&](const Way &W) {
        return W.substitute(Gap) == Linear();
      }))
    J.Tested.push_back(Gap);
}

/// Returns whether any loop has got modes.
bool Interpreter::addModes() {
  constexpr size_t MostFlags = 2, MostShapes = 24;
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
    for (const Linear &Gap : ArrayRef(J.Tested).take_front(MostFlags)) {
      J.Modes.push_back({Mode{{Gap, -Gap}, Open}, Mode{{Gap - 1}, Open},
                         Mode{{-Gap - 1}, Open}});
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
  for (std::array<Mode, 3> &Modes : J.Modes) {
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
  for (std::array<Mode, 3> &Modes : J.Modes)
    for (Mode &M : Modes)
      IsConfirmed &= !M.IsInUse || admit(M, J.Returns, /*AreReturns=*/true);
  return IsConfirmed;
}
