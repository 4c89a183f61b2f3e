//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two loads from one place have one result. The first need not dominate the
// second: where it has not run, nothing is known of its atom, which may as well
// be what it would have read.
//
// A search checks a field and keeps its place, and the field is read again
// later. The joins between the two then get a slot for what lies at that place.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

bool Application::isOfSameFunction(const Application &Other) const {
  return Of->getType() == Other.Of->getType() && IsSigned == Other.IsSigned &&
         !Source == !Other.Source &&
         (!Source || Source->Root == Other.Source->Root);
}

const Application *Interpreter::findRepeat(const Application &New) {
  constexpr size_t MostCandidates = 12;
  size_t Tried = 0;
  for (const Application &Old : reverse(Applications)) {
    Linear Gap = Old.Operand - New.Operand;
    if (!Old.isOfSameFunction(New) || (Gap.isConstant() && Gap.Constant != 0) ||
        (!Gap.isConstant() && ++Tried > MostCandidates))
      continue;
    if (Facts.isNonNegative(Now, Gap) && Facts.isNonNegative(Now, -Gap) &&
        isSure(Old.Guard))
      return &Old;
  }
  return nullptr;
}

static bool isComparedWithConstant(const Value *V) {
  return any_of(V->users(), [](const User *U) {
    CmpPredicate Test;
    return isa<SwitchInst>(U) ||
           (match(U, m_ICmp(Test, m_Value(), m_ConstantInt())) &&
            ICmpInst::isEquality(Test));
  });
}

/// A scan does not get past a byte that is known to end it.
void Interpreter::suggestStops(const Application &New) {
  constexpr size_t MostStops = 3;
  size_t Count = 0;
  for (const Application &Old : reverse(Applications))
    if (Linear Gap = Old.Operand - New.Operand;
        Old.isOfSameFunction(New) && !Gap.isConstant() &&
        isComparedWithConstant(Old.Of) &&
        Dominators.dominates(Old.Of, New.Of) && ++Count <= MostStops &&
        !Facts.isNonNegative(Now, -Gap - 1))
      suggest(Gap);
}

void Interpreter::remember(Application New) {
  New.Family = 0;
  if (New.Source && New.Guard == Linear()) {
    auto Kin = find_if(Applications, [&](const Application &Old) {
      return Old.Family && Old.isOfSameFunction(New);
    });
    New.Family = Kin == Applications.end() ? ++NumFamilies : Kin->Family;
    Now->Lookups.push_back({New.Family, New.Operand, New.Result});
  }
  Applications.push_back(std::move(New));
}

void Interpreter::equateRepeat(const Application &New) {
  // An atom's domain must fit any result.
  if (!IsThorough || !computeKnownBits(New.Of, F.getDataLayout()).isUnknown())
    return;
  if (const Application *Old = findRepeat(New)) {
    Facts.add(Now, Old->Result - New.Result);
    Facts.add(Now, New.Result - Old->Result);
    if (New.Result.Terms.size() == 1)
      Aliases[New.Result.Terms[0].first] = Old->Result;
  } else if (New.Source) {
    suggestStops(New);
  }
  remember(New);
  History.push_back(New);
}

void Interpreter::forgetLoads(Instruction &Writer) {
  if (Writer.mayWriteToMemory() || Wanted.WritesElsewhere.contains(&Writer))
    erase_if(Applications, [&](const Application &Load) {
      return Load.Source && mayChange(Writer, *Load.Source);
    });
}

static Domain getValues(const Application &Load) {
  Cell Number = {Cell::Number, Load.Source,
                 Load.Of->getType()->getIntegerBitWidth() / 8, Load.IsSigned};
  return Number.getDomain();
}

Linear Interpreter::getCarriedResult(const Application &Load) {
  // Where there is no place, any value will do. This one suits a length.
  if (Load.Guard.isConstant() && Load.Guard.Constant < 0)
    return 1;
  for (const Application &Old : Applications)
    if (Old.isOfSameFunction(Load) && Old.Operand == Load.Operand &&
        (Old.Guard == Load.Guard || Old.Guard == Linear()))
      return Old.Result;
  return defineAtom(nullptr, Transients++, getValues(Load));
}

static Application followBack(Application Load, const Way &W) {
  Load.Operand = W.substitute(Load.Operand);
  Load.Guard = W.substitute(Load.Guard);
  return Load;
}

/// Adds to \p W what it brings for the loads that the join carries.
void Interpreter::bringCarried(const Value *Owner, Way &W) {
  for (const Application &Load : Joins[Owner].Carried)
    if (!Load.Result.isConstant())
      W.Brings.push_back(
          {Load.Result.Terms[0].first, getCarriedResult(followBack(Load, W))});
}

void Interpreter::carry(const Value *Owner, std::vector<Way> &Ways) {
  Join &J = Joins[Owner];
  for (auto [Index, Load] : enumerate(J.Carried)) {
    Load.Result = 0;
    Load.Home = Block;
    // In another round of a loop, a root may be another object.
    const auto *Root = dyn_cast<Instruction>(Load.Source->Root);
    if ((Root && !Dominators.properlyDominates(Root->getParent(), Block)) ||
        !all_of(
            concat<Linear::Term>(Load.Operand.Terms, Load.Guard.Terms),
            [&](const Linear::Term &T) { return isAvailable(T.first, Owner); }))
      continue;
    Load.Result =
        defineAtom(Owner, FirstCarried + Index, getValues(Load), Owner);
    Atoms[Load.Result.Terms[0].first].Meaning = hash_value(Pass);
  }
  for (Way &W : Ways)
    bringCarried(Owner, W);
}

/// Adds to \p Path the joins that decide the place of \p Load. Returns whether
/// a way through them leads to a load other than \p Origin.
bool Interpreter::traceBack(
    const Application &Load, const Application &Origin,
    std::vector<std::pair<const Value *, Application>> &Path) {
  constexpr size_t MostJoins = 8;
  bool IsFound = any_of(History, [&](const Application &Old) {
    return (Path.empty() ? &Old < &Origin : &Old != &Origin) &&
           Old.isOfSameFunction(Load) && Old.Operand == Load.Operand &&
           !Load.Operand.isConstant();
  });
  std::optional<Atom> Latest;
  for (Atom A : make_first_range(Load.Operand.Terms))
    if (Atoms[A].Owner &&
        (!Latest || Numbers[Atoms[A].Home] >= Numbers[Atoms[*Latest].Home]))
      Latest = A;
  if (IsFound || !Latest || Path.size() == MostJoins ||
      any_of(make_second_range(Path), [&](const Application &Seen) {
        return Seen.Operand.Terms == Load.Operand.Terms;
      }))
    return IsFound;
  const Value *Owner = Atoms[*Latest].Owner;
  Application Here = Load;
  if (Path.empty())
    Here.Guard = Linear::of(*Latest);
  Path.push_back({Owner, Here});
  Join &J = Joins[Owner];
  for (const Way &W : concat<Way>(J.Entries, J.Returns))
    IsFound |= traceBack(followBack(Here, W), Origin, Path);
  return IsFound;
}

void Interpreter::addCarried(Join &J, const Application &New) {
  constexpr size_t MostCarried = 3;
  if (J.Carried.size() < MostCarried &&
      none_of(J.Carried, [&](const Application &Old) {
        return Old.isOfSameFunction(New) && Old.Operand == New.Operand;
      }))
    J.Carried.push_back(New);
}

/// The optimizer moves a load from a join to the ways into it. \p Loads are
/// those that the ways may bring, and get the slots that seem to be such.
void Interpreter::carryRotated(Join &J, std::vector<Application> &Loads) {
  for (const auto &[Slot, First] : J.Entries[0].Brings) {
    auto Initial = find_if(Loads, [&, &Value = First](const Application &L) {
      return L.Source && L.Result == Value;
    });
    if (Initial == Loads.end() || !isa<PHINode>(Atoms[Slot].Of))
      continue;
    std::optional<Application> Best;
    std::pair<ptrdiff_t, bool> BestFit;
    for (const auto &[Cursor, Start] : J.Entries[0].Brings) {
      Application Load = *Initial;
      Load.Operand = Load.Operand + Linear::of(Cursor) - Start;
      Load.Result = Linear::of(Slot);
      auto IsLoaded = [&](const Way &W) {
        return any_of(Loads, [&](const Application &Old) {
          return Old.Operand == W.substitute(Load.Operand) &&
                 Old.Result == W.substitute(Load.Result);
        });
      };
      std::pair Fit(count_if(concat<Way>(J.Entries, J.Returns), IsLoaded),
                    Wanted.Offsets.contains(Atoms[Cursor].Of));
      if (Cursor != Slot && Fit > BestFit)
        std::tie(Best, BestFit) = std::pair(Load, Fit);
    }
    if (!Best)
      continue;
    addCarried(J, *Best);
    Loads.push_back(*Best);
  }
}

/// Decides from the last pass which loads the joins are to carry.
void Interpreter::findCarried(const Proofs &Found) {
  SmallPtrSet<Value *, 32> Sources = findSources(Wanted);
  for (const Application &Load : History)
    if (std::vector<std::pair<const Value *, Application>> Path;
        Load.Source && Sources.contains(Load.Of) && traceBack(Load, Load, Path))
      for (const auto &[Owner, New] : Path)
        addCarried(Joins[Owner], New);
  std::vector<Application> Loads = History;
  // That an inner loop gets anywhere may hang on what the outer one has tested.
  for (ArrayRef<BasicBlock *> Region : Regions)
    if (any_of(Region, [&](BasicBlock *BB) {
          return isLoopHead(*BB) && !Found.MostRounds.contains(BB);
        }))
      for (BasicBlock *BB : Region)
        if (auto J = Joins.find(BB); J != Joins.end() && J->second.Here)
          carryRotated(J->second, Loads);
}
