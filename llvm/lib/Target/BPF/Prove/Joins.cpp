//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What holds where paths meet, and at the heads of loops.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace llvm::bpf::prove;

/// A join's shapes come from the facts that are stated or needed of its slots.
void Interpreter::suggest(const Linear &Fact) {
  Linear Form = -Fact;
  Form.Constant = 0;
  erase_if(Form.Terms,
           [&](const Linear::Term &T) { return Atoms[T.first].IsTransient; });
  constexpr size_t MostTerms = 10, MostSuggestions = 200;
  if (Form.Terms.size() > MostTerms)
    return;
  if (Form.Terms.size() == 1)
    Landmarks[Form.Terms[0].second < 0].insert(
        floorDiv(Fact.Constant, abs(Form.Terms[0].second)));
  for (const auto &[A, Factor] : Form.Terms)
    if (auto Earlier = Aliases.find(A); Earlier != Aliases.end()) {
      suggest(Fact - (Earlier->second - Linear::of(A)) * Factor);
      break;
    }
  // What is needed of an element is needed of its array.
  for (const auto &[A, Factor] : Form.Terms)
    if (auto Array = Bounded.find(A); Array != Bounded.end()) {
      const auto &[Least, Greatest] = Array->second;
      suggest(Fact -
              ((Factor > 0 ? Greatest : Least) - Linear::of(A)) * Factor);
      break;
    }
  for (const Linear::Term &T : Form.Terms)
    if (const Value *Owner = Atoms[T.first].Owner) {
      std::vector<Shape> &Suggested = Joins[Owner].Suggested;
      auto Same =
          find_if(Suggested, [&](const Shape &S) { return S.Form == Form; });
      if (Same == Suggested.end() && Suggested.size() < MostSuggestions)
        Suggested.push_back({Form, {Fact.Constant}});
      else if (Same != Suggested.end() &&
               !is_contained(Same->Thresholds, Fact.Constant) &&
               Same->Thresholds.size() < MostTerms)
        Same->Thresholds.push_back(Fact.Constant);
    }
}

/// Null if there is no room for it.
Shape *Interpreter::addShape(Join &J, Linear Form,
                             std::optional<Integer> Threshold) {
  constexpr size_t MostShapes = 160, MostThresholds = 8;
  Integer Divisor(0);
  erase_if(Form.Terms,
           [&](const Linear::Term &T) { return Atoms[T.first].IsTransient; });
  for (const Linear::Term &T : Form.Terms)
    Divisor = gcd(Divisor, abs(T.second));
  if (Form.isConstant())
    return nullptr;
  for (Linear::Term &T : Form.Terms)
    T.second = floorDiv(T.second, Divisor);
  Form.Constant = 0;
  auto Same = find_if(J.Shapes, [&](const Shape &S) { return S.Form == Form; });
  if (Same == J.Shapes.end()) {
    if (J.Shapes.size() == MostShapes)
      return nullptr;
    // Simple shapes come first, since they make others redundant.
    Same = J.Shapes.insert(partition_point(J.Shapes,
                                           [&](const Shape &S) {
                                             return S.Form.Terms.size() <=
                                                    Form.Terms.size();
                                           }),
                           {Form});
  }
  if (Threshold && Same->Thresholds.size() < MostThresholds &&
      !is_contained(Same->Thresholds, floorDiv(*Threshold, Divisor)))
    Same->Thresholds.push_back(floorDiv(*Threshold, Divisor));
  return &*Same;
}

/// The exits of an unrolled loop leave a count and an offset in proportion.
void Interpreter::addProportions(Join &J) {
  if (J.Entries.size() < 3)
    return;
  SmallVector<std::pair<Linear, Integer>> Steps;
  for (const auto &[Slot, First] : J.Entries[0].Brings)
    for (const Way &W : J.Entries)
      if (Linear Step = W.substitute(Linear::of(Slot)) - First;
          Step.isConstant() && Step.Constant != 0 &&
          abs(Step.Constant) < LongestPacket) {
        Steps.push_back({Linear::of(Slot), Step.Constant});
        break;
      }
  for (auto [Index, A] : enumerate(Steps))
    for (const auto &B : drop_begin(Steps, Index + 1))
      if (Linear Form = A.first * B.second - B.first * A.second;
          all_equal(map_range(
              J.Entries, [&](const Way &W) { return W.substitute(Form); }))) {
        addShape(J, Form);
        addShape(J, -Form);
      }
}

void Interpreter::addSliceShapes(Join &J, const Linear &Start,
                                 const Linear &Length, const Linear &Extent) {
  addShape(J, Start + Length - Extent, Extent.Constant);
  // Null is at -1, and only an empty slice may be there.
  if (IsThorough && any_of(J.Entries, [&](const Way &W) {
        Linear Place = W.substitute(Start);
        return Facts.getMin(W.From, Place) == Integer(-1) &&
               Facts.isNonNegative(W.From, (Place + 1) * LongestPacket -
                                               W.substitute(Length));
      }))
    addShape(J, Length - Start * LongestPacket, Integer(LongestPacket));
}

/// Each slot alone and beside what it gets, and each two of a loop.
void Interpreter::addBasicShapes(Join &J, bool IsLoop) {
  auto AddBoth = [&](const Linear &Form) {
    addShape(J, Form, Integer(0));
    addShape(J, -Form, Integer(0));
  };
  auto CountOrigins = [&](Atom Slot) {
    SmallVector<Linear, 4> Origins;
    for (const Way &W : J.Entries) {
      Linear Origin = W.substitute(Linear::of(Slot));
      if (!is_contained(Origins, Origin - Origin.Constant))
        Origins.push_back(Origin - Origin.Constant);
    }
    return Origins.size();
  };
  for (const Way &W : J.Entries)
    for (const auto &[Slot, Value] : W.Brings) {
      AddBoth(Linear::of(Slot));
      if (CountOrigins(Slot) <= (IsThorough ? 5 : 3))
        AddBoth(Linear::of(Slot) - Value);
    }
  // A pointer and a length may be a slice of the object.
  for (const auto &[Start, Unused] : J.Entries[0].Brings)
    if (Value *Extent = Wanted.Offsets.lookup(Atoms[Start].Of))
      for (const auto &[Length, Unused] : J.Entries[0].Brings)
        if (!Wanted.Offsets.contains(Atoms[Length].Of))
          addSliceShapes(J, Linear::of(Start), Linear::of(Length),
                         getForm(Extent));
  addByteShapes(J);
  for (auto [C, Zero] : zip_equal(Cells, Memory))
    if (Zero && C.Is == Cell::FoundZero && Forms.contains(C.Source->Extent))
      addShape(J, *Zero - getForm(C.Source->Extent), Integer(-1));
  for (auto [C, Held] : zip_equal(Cells, Memory))
    if (C.Is == Cell::Greatest && C.Gap)
      for (Atom Slot : make_first_range(J.Entries[0].Brings))
        addShape(J, *Held - Linear::of(Slot), Integer(0));
  // Slots that start alike may well stay so.
  if (IsThorough && (IsLoop || !J.Carried.empty()))
    for (const auto &[A, First] : J.Entries[0].Brings)
      for (const auto &[B, Second] : J.Entries[0].Brings)
        if (!First.isConstant() && First == Second)
          addShape(J, Linear::of(A) - Linear::of(B), Integer(0));
  if (IsThorough && !IsLoop)
    addProportions(J);
  constexpr size_t MostPaired = 6;
  ArrayRef Slots = ArrayRef(J.Entries[0].Brings).take_front(MostPaired);
  for (auto [Index, First] : enumerate(Slots))
    for (const auto &Second : Slots.drop_front(Index + 1)) {
      Linear A = Linear::of(First.first), B = Linear::of(Second.first);
      AddBoth(A - B);
      if (!IsLoop)
        continue;
      Linear GoneA = A - First.second, GoneB = B - Second.second;
      AddBoth(GoneA + GoneB);
      AddBoth(GoneA - GoneB);
      for (const Way &W : J.Returns) {
        Linear StepA = W.substitute(A) - A, StepB = W.substitute(B) - B;
        if (StepA.isConstant() && StepB.isConstant() &&
            std::max(abs(StepA.Constant), abs(StepB.Constant)) <= LongestPacket)
          AddBoth(GoneA * StepB.Constant - GoneB * StepA.Constant);
      }
    }
}

/// The greatest divisor of \p Stride by whose multiples all that \p Ways bring
/// for \p Slot differs from \p Residue.
Integer Interpreter::getCommonStride(Atom Slot, ArrayRef<Way> Ways,
                                     Integer Stride, Integer Residue) const {
  for (const Way &W : Ways) {
    Linear Gap = W.substitute(Linear::of(Slot)) - Residue;
    Stride = gcd(Stride, abs(Facts.getResidue(Gap)));
    if (!Gap.isConstant())
      Stride = gcd(Stride, Facts.getStride(Gap));
  }
  return Stride;
}

/// A pointer that steps by whole elements cannot jump over its end.
void Interpreter::findStrides(Join &J, bool IsLoop) {
  // A multiple of the sizes that elements commonly have.
  constexpr int64_t Hope = 64 * 9 * 5 * 7 * 11;
  for (const auto &[Slot, First] : J.Entries[0].Brings) {
    Integer Residue = Facts.getResidue(First),
            Stride = getCommonStride(
                Slot, J.Entries,
                IsLoop ? J.Strides.lookup_or(Slot, Hope) : Hope, Residue);
    Domain &Values = Facts.getDomain(Slot);
    if (Stride > Values.Stride) {
      Values.Stride = Stride;
      Values.Residue = floorMod(Residue, Stride);
      if (IsLoop)
        J.Strides[Slot] = Stride;
    } else if (IsLoop) {
      J.Strides[Slot] = 1;
    }
  }
}

bool Interpreter::confirmStrides(Join &J) {
  bool IsConfirmed = true;
  for (Atom Slot : make_first_range(J.Entries[0].Brings))
    if (Integer Assumed = J.Strides.lookup_or(Slot, 1); Assumed > 1) {
      J.Strides[Slot] = getCommonStride(Slot, J.Returns, Assumed,
                                        Facts.getDomain(Slot).Residue);
      IsConfirmed &= J.Strides[Slot] == Assumed;
    }
  return IsConfirmed;
}

bool Interpreter::isAvailable(Atom A, const Value *Owner) const {
  const AtomFacts &Known = Atoms[A];
  return Known.Pass == Pass &&
         (Known.Owner == Owner ||
          (isa<BasicBlock>(Owner)
               ? Dominators.properlyDominates(Known.Home, Block)
               : Dominators.dominates(Known.Home, Block)));
}

Integer Shape::getUsefulBound() const {
  Integer Weakest = Form.Terms.size() == 1 ? LongestPacket : 0;
  for (const Integer &Threshold : Thresholds)
    if (Threshold <= LongestPacket)
      Weakest = std::max(Weakest, Threshold);
  return std::max(Weakest, Assumed.value_or(Weakest));
}

void Interpreter::merge(const Value *Owner, std::vector<Way> Ways,
                        bool IsLoop) {
  Join &J = Joins[Owner];
  JoinOrder.insert(Owner);
  carry(Owner, Ways);
  J.Entries = std::move(Ways);
  auto IsHere = [&](const Linear::Term &T) {
    return isAvailable(T.first, Owner);
  };
  // New shapes would keep the passes from ever ending.
  if (std::exchange(J.TakesShapes, false)) {
    addBasicShapes(J, IsLoop);
    for (Shape &S : std::exchange(J.Suggested, {})) {
      erase_if(S.Form.Terms, std::not_fn(IsHere));
      for (const Integer &Threshold : S.Thresholds)
        if (Shape *Added = addShape(J, S.Form, Threshold))
          Added->IsWanted = true;
    }
  }
  J.Returns.clear();
  if (IsThorough)
    findStrides(J, IsLoop);

  J.Here = Now = Facts.extend(Now);
  if (!IsLoop) {
    Now->Ways = J.Entries;
    for (const Linear &Fact : Facts.findCommon(*Now))
      Facts.add(Now, Fact);
  }
  for (Shape &S : J.Shapes) {
    S.IsInUse = all_of(S.Form.Terms, IsHere) &&
                any_of(S.Form.Terms, [&](const Linear::Term &T) {
                  return Atoms[T.first].Owner == Owner;
                });
    if (!S.IsInUse)
      continue;
    if (!IsLoop)
      Now->Shapes.push_back(S.Form);
    if (S.Proven && S.ProvenMeaning != getMeaning(S.Form))
      S.Proven.reset();
    std::optional<Integer> Bound = S.Proven;
    if (!S.IsDropped) {
      std::optional<Integer> OnEntry = Facts.getMax(J.Entries, S.Form);
      // A join before the loop may have blurred a test, such as one for zero.
      if (IsLoop && OnEntry > S.Assumed && deservesCases(S))
        OnEntry = Facts.getMaxOnAllWays(J.Entries, S.Form, S.Assumed,
                                        S.getUsefulBound());
      else if (IsLoop && OnEntry && !(S.Assumed >= OnEntry) &&
               is_contained(S.Thresholds, *OnEntry - 1) &&
               all_of(J.Entries, [&](const Way &W) {
                 return Facts.holdsOnAllWays(W.From, Linear(*OnEntry - 1) -
                                                         W.substitute(S.Form));
               }))
        OnEntry = *OnEntry - 1;
      S.Assumed = std::max(IsLoop ? S.Assumed : std::nullopt, OnEntry);
      Bound = Bound ? std::min(Bound, S.Assumed) : S.Assumed;
    }
    if (Bound && !Facts.isNonNegative(Now, Linear(*Bound) - S.Form))
      Facts.add(Now, Linear(*Bound) - S.Form);
  }
  Now = Facts.extend(Now);
  for (const Application &Load : J.Carried)
    if (!Load.Result.isConstant())
      remember(Load);
  assumeModes(Owner);
}

Linear Interpreter::choose(Instruction &I,
                           ArrayRef<std::pair<Point *, Linear>> Choices,
                           bool IsSigned) {
  if (Choices.empty())
    return makeOpaque(I, IsSigned);
  if (Choices.size() == 1) {
    Now = Facts.extend(Choices[0].first);
    return Choices[0].second;
  }
  Linear Chosen = defineAtom(&I, Itself, getDomain(&I, IsSigned), &I);
  std::vector<Way> Ways;
  for (const auto &[At, Value] : Choices)
    Ways.push_back({At, {{Chosen.Terms[0].first, Value}}});
  merge(&I, std::move(Ways), /*IsLoop=*/false);
  return Chosen;
}

/// The slots of \p To are its phis and the cells that have an atom there.
Way Interpreter::getWay(BasicBlock &From, BasicBlock &To) {
  Edge &E = Edges.at({&From, &To});
  Way W = {E.At, {}};
  for (PHINode &Phi : To.phis())
    if (Relevant.contains(&Phi))
      W.Brings.push_back({AtomsByRole.lookup({&Phi, Itself}),
                          getExact(E.At, Phi.getIncomingValueForBlock(&From),
                                   readsAsSigned(&Phi))});
  for (unsigned Index = 0; Index < Cells.size(); ++Index)
    if (auto Slot = AtomsByRole.find({&To, FirstCell + Index});
        Slot != AtomsByRole.end() && Atoms[Slot->second].Pass == Pass &&
        E.Memory[Index])
      W.Brings.push_back({Slot->second, *E.Memory[Index]});
  return W;
}

/// Returns false if \p BB cannot be reached.
bool Interpreter::enter(BasicBlock &BB) {
  if (BB.isEntryBlock()) {
    Origins[&F] = Now = Facts.extend(nullptr);
    Memory.clear();
    for (const Cell &C : Cells)
      Memory.push_back(C.getBlank());
    Fresh.clear();
    return true;
  }
  SmallVector<BasicBlock *, 4> Sources;
  bool IsLoop = isLoopHead(BB);
  for (BasicBlock *From : predecessors(&BB))
    if (Edges.count({From, &BB}) && !is_contained(Sources, From))
      Sources.push_back(From);
  if (Sources.empty())
    return false;
  const Edge &First = Edges.at({Sources[0], &BB});
  Memory = First.Memory;
  Fresh.clear();
  if (!IsLoop && BB.getUniquePredecessor()) {
    Fresh = First.Fresh;
    Now = Facts.extend(First.At);
    for (PHINode &Phi : BB.phis())
      if (Relevant.contains(&Phi)) {
        Linear Form = getForm(Phi.getIncomingValue(0));
        Forms[&Phi] = Form;
      }
    noteProgress(BB);
    return true;
  }

  for (PHINode &Phi : BB.phis())
    if (Relevant.contains(&Phi)) {
      constexpr int64_t Far = int64_t(1) << 56;
      Domain Values = getDomain(&Phi, readsAsSigned(&Phi));
      if (IsLoop && Wanted.Cursors.contains(&Phi))
        Values = {-Far, Far, Values.Stride};
      Forms[&Phi] = defineAtom(&Phi, Itself, Values, &BB);
    }
  Join &J = Joins[&BB];
  for (auto [Index, Held] : enumerate(Memory)) {
    bool Differs = J.Changed.contains(Index),
         IsLost = J.Forgotten.contains(Index);
    for (BasicBlock *From : Sources) {
      const std::optional<Linear> &Other = Edges.at({From, &BB}).Memory[Index];
      IsLost |= !Other;
      Differs |= !(Other == Held);
    }
    if (IsLost)
      Held.reset();
    else if (Differs)
      Held = defineCell(&BB, Index, &BB);
  }
  J.OnEntry = Memory;
  std::vector<Way> Ways;
  for (BasicBlock *From : Sources)
    Ways.push_back(getWay(*From, BB));
  Now = Ways.size() == 1 ? First.At
                         : Ends.at(Dominators[&BB]->getIDom()->getBlock());
  merge(&BB, std::move(Ways), IsLoop);
  if (!IsLoop)
    noteProgress(BB);
  return true;
}

/// Every other time, it tries just what the last round needed.
void Interpreter::loosen(Shape &S, const Integer &Needed) const {
  constexpr unsigned MostLoosenings = 9;
  S.Assumed = Needed;
  if (++S.Loosenings % 2)
    return;
  S.Assumed.reset();
  for (const Integer &Threshold : S.Thresholds)
    if (Threshold >= Needed && (!S.Assumed || Threshold < *S.Assumed))
      S.Assumed = Threshold;
  if (!S.Assumed && IsThorough && S.Form.Terms.size() == 1) {
    const std::set<Integer> &Others = Landmarks[S.Form.Terms[0].second < 0];
    if (auto Next = Others.lower_bound(Needed); Next != Others.end())
      S.Assumed = *Next;
  }
  S.IsDropped = !S.Assumed || S.Loosenings > MostLoosenings;
}

/// Telling cases apart is slow.
bool Interpreter::deservesCases(const Shape &S) const {
  constexpr size_t MostTerms = 3;
  return IsThorough && S.Form.Terms.size() <= MostTerms;
}

bool Interpreter::confirmLoop(BasicBlock &Head) {
  auto Found = Joins.find(&Head);
  if (Found == Joins.end() || !Found->second.Here)
    return true;
  Join &J = Found->second;
  bool IsConfirmed = true;
  for (BasicBlock *From : predecessors(&Head)) {
    auto Back = Edges.find({From, &Head});
    if (Back == Edges.end() || Numbers[From] < Numbers[&Head])
      continue;
    J.Returns.push_back(getWay(*From, Head));
    bringCarried(&Head, J.Returns.back());
    // The joins in the body should tell how far a round gets.
    for (const auto &[Slot, Value] : J.Returns.back().Brings)
      if (Linear Step = Value - Linear::of(Slot); !Step.isConstant()) {
        suggest(Step - 1);
        suggest(-Step - 1);
      }
    for (auto [Index, Was, Is] : enumerate(J.OnEntry, Back->second.Memory))
      if (Was && !(Was == Is))
        IsConfirmed &= !(Is ? J.Changed : J.Forgotten).insert(Index).second;
  }
  if (J.Returns.empty())
    return true;
  if (!IsConfirmed) {
    J.TakesShapes = true;
    return false;
  }
  if (!confirmStrides(J))
    return false;

  J.Rounds.clear();
  for (const Way &W : J.Returns)
    append_range(J.Rounds, Facts.unfold(W, J.Here));
  for (Shape &S : J.Shapes) {
    if (!S.IsInUse || S.IsDropped || (S.Proven && S.Proven <= S.Assumed))
      continue;
    std::optional<Integer> Needed = Facts.getMax(J.Returns, S.Form, S.Assumed);
    if (Needed > S.Assumed && J.Rounds.size() != J.Returns.size())
      Needed = std::min(Needed, Facts.getMax(J.Rounds, S.Form, S.Assumed));
    if (Needed > S.Assumed && deservesCases(S))
      Needed =
          std::min(Needed, Facts.getMaxOnAllWays(J.Returns, S.Form, S.Assumed,
                                                 S.getUsefulBound()));
    if (Needed > S.Assumed) {
      loosen(S, *Needed);
      DEBUG_WITH_TYPE("bpf-prove-loops",
                      dbgs() << Head.getNameOrAsOperand() << ": "
                             << print(S.Form) << " reaches " << *Needed
                             << (S.IsDropped ? ", dropped\n" : "\n"));
      IsConfirmed = false;
    }
  }
  return confirmModes(J) && IsConfirmed;
}

/// Follows the range of \p Slot from round to round. That bounds a number that
/// is put together from a few digits.
Interval Interpreter::followRounds(const Join &J, Atom Slot, uint64_t Rounds) {
  Linear Value = Linear::of(Slot);
  Interval Range = {INT64_MAX, INT64_MIN};
  auto Widen = [&](const Point *At, const Way &W) {
    Interval Brought = getInterval(At, W.substitute(Value));
    Range = {std::min(Range.Min, Brought.Min),
             std::max(Range.Max, Brought.Max)};
  };
  for (const Way &W : J.Entries)
    Widen(W.From, W);
  while (--Rounds) {
    Interval Before = Range;
    if (Before.Min == INT64_MIN || Before.Max == INT64_MAX)
      return {};
    for (const Way &W : J.Returns)
      if (Point *At = Facts.extend(W.From);
          Facts.assume(At, Value - Before.Min) &&
          Facts.assume(At, Linear(Before.Max) - Value))
        Widen(At, W);
  }
  return Range;
}

/// After a pass that has confirmed its loops, notes what it shows of them.
void Interpreter::keepProofs(const Proofs &Found) {
  for (BasicBlock *BB : Order) {
    auto Head = Joins.find(BB);
    if (Head == Joins.end() || !Head->second.Here ||
        Head->second.Returns.empty())
      continue;
    Join &J = Head->second;
    uint64_t Rounds = Found.MostRounds.lookup(BB);
    for (Shape &S : J.Shapes) {
      if (!S.IsInUse)
        continue;
      auto Keep = [&](std::optional<Integer> Bound) {
        if (Bound)
          S.Proven = std::min(*Bound, S.Proven.value_or(*Bound));
      };
      S.ProvenMeaning = getMeaning(S.Form);
      std::optional<Integer> OnEntry = Facts.getMax(J.Entries, S.Form), Rise;
      Keep(std::max(OnEntry, std::min(Facts.getMax(J.Returns, S.Form),
                                      Facts.getMax(J.Rounds, S.Form))));
      constexpr uint64_t FewRounds = 10;
      if (Rounds && Rounds <= FewRounds && S.IsDropped &&
          S.Form.Terms.size() == 1) {
        auto [Slot, Sign] = S.Form.Terms[0];
        if (Interval Range = followRounds(J, Slot, Rounds);
            Range.Min != INT64_MIN && Range.Max != INT64_MAX)
          Keep(Sign * (Sign > 0 ? Range.Max : Range.Min));
      }
      // What rises by little in each of few rounds stays low.
      if (!Rounds || Rounds > LongestPacket || !OnEntry || !S.IsDropped)
        continue;
      for (const Way &W : J.Rounds)
        Rise =
            std::max(Rise, Facts.getMax(W.From, W.substitute(S.Form) - S.Form));
      if (Rise && *Rise < LongestPacket)
        Keep(*OnEntry + std::max<Integer>(*Rise, 0) * (Rounds - 1));
    }
  }
}

void Interpreter::startAfresh(bool KeepsGuesses) {
  // What a join needs of its slots, it needs of what its ways bring.
  for (const Value *Owner : reverse(JoinOrder)) {
    Join &J = Joins[Owner];
    for (const Shape &S : std::vector(J.Suggested))
      for (const std::vector<Way> *Ways : {&J.Entries, &J.Returns})
        for (const Way &W : *Ways)
          for (Integer Threshold :
               ArrayRef(S.Thresholds).take_front(IsThorough ? 4 : 1))
            suggest(Linear(Threshold) - W.substitute(S.Form));
  }
  for (auto &[Owner, J] : Joins) {
    J.TakesShapes = true;
    J.Forgotten.clear();
    for (std::vector<Mode> &Modes : J.Modes)
      for (Mode &M : Modes) {
        M.IsReached = false;
        for (Shape &S : M.Shapes)
          S = {S.Form, S.Thresholds};
      }
    for (Shape &S : J.Shapes) {
      S.Assumed.reset();
      S.Loosenings = 0;
      S.IsDropped &= !KeepsGuesses && !S.IsWanted && S.Form.Terms.size() > 1;
    }
  }
}
