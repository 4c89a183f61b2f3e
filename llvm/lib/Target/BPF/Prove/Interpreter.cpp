//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order of the passes.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "bpf-prove"

using namespace llvm;
using namespace llvm::bpf::prove;

Interpreter::Interpreter(Function &F, const Claims &Wanted)
    : F(F), Wanted(Wanted), Dominators(F), Loops(Dominators) {
  MapVector<BasicBlock *, SmallVector<BasicBlock *, 1>> ByHead;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    Loop *L = Loops.getLoopFor(BB);
    ByHead[L ? L->getOutermostLoop()->getHeader() : BB].push_back(BB);
  }
  for (auto &Region : make_second_range(ByHead)) {
    for (BasicBlock *BB : Region) {
      Numbers[BB] = Order.size();
      Order.push_back(BB);
    }
    Regions.push_back(std::move(Region));
  }
  for (auto [Index, A] : enumerate(Wanted.Accesses))
    AccessesOf[cast<Instruction>(A.Pointer->getUser())].push_back(Index);
  SmallVector<Value *> Pending;
  for (const Access &A : Wanted.Accesses)
    Pending.append({A.Offset, A.Size, A.Extent});
  for (BasicBlock *BB : Order)
    append_range(Pending, BB->getTerminator()->operand_values());
  findSignedVariables();
  follow(Pending);
  addWrittenZeros();
}

void Interpreter::becomeThorough() {
  IsThorough = true;
  SmallVector<Value *> Pending;
  addArrays(Pending);
  follow(Pending);
  addFoundZeros();
}

/// Whether \p Form is not negative. What takes cases to show is noted.
bool Interpreter::isSure(Point *At, const Linear &Form) {
  if (Facts.isNonNegative(At, Form))
    return true;
  if (!IsThorough || !Facts.holdsOnAllWays(At, Form))
    return false;
  Facts.add(At, Form);
  return true;
}

bool Interpreter::isLoopHead(const BasicBlock &BB) const {
  return any_of(predecessors(&BB), [&](const BasicBlock *From) {
    return Numbers.contains(From) && Numbers.at(From) >= Numbers.at(&BB);
  });
}

bool Interpreter::isOverBudget() const {
  // A few seconds.
  constexpr uint64_t MostWork = 1'200'000'000;
  return Facts.getWork() > MostWork || Integer::HasOverflowed;
}

/// Sums and the like, on which no branch or access depends, are not followed.
void Interpreter::follow(SmallVectorImpl<Value *> &Pending) {
  while (!Pending.empty()) {
    auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
    if (!I || !isFollowed(I) || !Relevant.insert(I).second)
      continue;
    append_range(Pending, I->operand_values());
    if (isa<LoadInst>(I) && AccessesOf.contains(I))
      addCell(Wanted.Accesses[AccessesOf[I][0]], Pending);
  }
}

SmallVector<Linear, 3> Interpreter::getConditions(const Access &A, Point *At) {
  Linear Offset = getExact(At, A.Offset, true),
         Size = getExact(At, A.Size, false);
  return {Offset, Size - !A.MayBeEmpty, getForm(A.Extent) - Offset - Size};
}

void Interpreter::leave(BasicBlock &BB) {
  Ends[&BB] = Now;
  Instruction *Last = BB.getTerminator();
  if (isa<ReturnInst>(Last) && Last->getNumOperands() &&
      isFollowed(Last->getOperand(0)))
    Results.push_back({Now, getExact(Now, Last->getOperand(0), true)});
  for (BasicBlock *Next :
       SmallSetVector<BasicBlock *, 4>(succ_begin(&BB), succ_end(&BB))) {
    Point *At = Facts.extend(Now);
    bool IsPossible = true, IsOnlyWay = count(successors(&BB), Next) == 1;
    if (auto *Branch = dyn_cast<BranchInst>(Last)) {
      IsPossible =
          !Branch->isConditional() || !IsOnlyWay ||
          assume(At, Branch->getCondition(), Next == Branch->getSuccessor(0));
    } else if (auto *Switch = dyn_cast<SwitchInst>(Last);
               Switch && isFollowed(Switch->getCondition())) {
      IsPossible = assumeCases(At, *Switch, Next);
    }
    if (!IsPossible)
      continue;
    Edge &E = Edges[{&BB, Next}] = {At, Memory, Fresh};
    noteFoundZeros(E);
    passZeros(E, *Next);
  }
}

void Interpreter::runBlock(BasicBlock &BB) {
  for (Instruction &I : BB) {
    touchMemory(I);
    if (Relevant.contains(&I))
      define(I, Forms.contains(&I) ? Forms[&I] : evaluate(I));
  }
  leave(BB);
}

void Interpreter::undo(ArrayRef<BasicBlock *> Region) {
  SmallPtrSet<const BasicBlock *, 16> Inside(from_range, Region);
  for (BasicBlock *BB : Region) {
    Ends.erase(BB);
    for (BasicBlock *Next : successors(BB))
      Edges.erase({BB, Next});
    if (auto J = Joins.find(BB); J != Joins.end())
      J->second.Here = nullptr;
    for (Instruction &I : *BB) {
      Forms.erase(&I);
      Origins.erase(&I);
      for (bool IsSigned : {false, true})
        Unwrapped.erase({&I, IsSigned});
      for (unsigned Index : AccessesOf.lookup(&I))
        Goals.erase(Index);
    }
  }
  erase_if(Divisions,
           [&](const Division &D) { return Inside.contains(D.Home); });
  erase_if(Products, [&](const Product &P) { return Inside.contains(P.Home); });
  for (std::vector<Application> *List : {&Applications, &History})
    erase_if(*List,
             [&](const Application &A) { return Inside.contains(A.Home); });
  for (auto [A, Known] : enumerate(Atoms))
    if (Inside.contains(Known.Home)) {
      Known.Pass = 0;
      Bounded.erase(A);
      Aliases.erase(A);
    }
}

/// Returns whether it has confirmed all that it assumed of the loops.
bool Interpreter::runRegion(ArrayRef<BasicBlock *> Region) {
  for (BasicBlock *BB : Region) {
    // In a loop, a write may also come before what it follows.
    if (isLoopHead(*BB))
      for (BasicBlock *Body : Loops.getLoopFor(BB)->blocks())
        for (Instruction &I : *Body)
          forgetLoads(I);
    if (Block = BB; !isOverBudget() && enter(*BB))
      runBlock(*BB);
  }
  bool IsConfirmed = true;
  for (BasicBlock *BB : Region)
    IsConfirmed &= isOverBudget() || confirmLoop(*BB);
  return IsConfirmed;
}

/// Unless it \p Confirms, a pass only gathers shapes.
void Interpreter::runPass(bool Confirms) {
  ++Pass;
  Facts.clear();
  Forms.clear();
  Ends.clear();
  Edges.clear();
  Goals.clear();
  Results.clear();
  Origins.clear();
  Unwrapped.clear();
  Divisions.clear();
  Products.clear();
  Applications.clear();
  History.clear();
  Bounded.clear();
  Aliases.clear();
  Transients = 0;
  for (auto &[Owner, J] : Joins)
    J.Here = nullptr;
  for (ArrayRef<BasicBlock *> Region : Regions)
    while (!runRegion(Region) && Confirms)
      undo(Region);
}

Interval Interpreter::getInterval(const Point *At, const Linear &Form) {
  auto Narrow = [](const std::optional<Integer> &Bound) {
    return int64_t(std::clamp(Bound.value_or(Integer(0)), Integer(INT64_MIN),
                              Integer(INT64_MAX)));
  };
  return {Narrow(Facts.getMin(At, Form)), Narrow(Facts.getMax(At, Form))};
}

/// An atom is shown as its value and its number.
Printable Interpreter::print(const Linear &Form) const {
  return Printable([this, Form](raw_ostream &OS) {
    OS << Form.Constant;
    for (const auto &[A, Factor] : Form.Terms)
      OS << " + " << Factor << " "
         << (Atoms[A].Of ? Atoms[A].Of->getNameOrAsOperand() : "") << "#" << A;
  });
}

void Interpreter::printFacts(const Point *At, ArrayRef<Linear> Conditions) {
  for (const Linear &Condition : Conditions) {
    if (Facts.holdsOnAllWays(At, Condition))
      continue;
    dbgs() << "wanted: 0 <= " << print(Condition) << '\n';
    for (const Linear *Fact : Facts.getFacts(At, Condition))
      dbgs() << "  0 <= " << print(*Fact) << '\n';
  }
}

/// Returns whether all is proved.
bool Interpreter::checkClaims(Proofs &Found) {
  bool AreAllProved = true;
  for (auto [Index, Proof] : enumerate(Found.Accesses)) {
    auto Goal = Goals.find(Index);
    if (Goal == Goals.end()) {
      Proof.IsSafe = true;
      continue;
    }
    const auto &[At, Conditions] = Goal->second;
    Proof.IsSafe = Proof.IsSafe ||
                   all_of(Conditions, [&, Where = At](const Linear &Condition) {
                     return !isOverBudget() &&
                            Facts.holdsOnAllWays(Where, Condition,
                                                 /*IsPatient=*/IsThorough);
                   });
    Proof.Offset = getInterval(At, Conditions[0]);
    Proof.Size =
        getInterval(At, Conditions[1] + !Wanted.Accesses[Index].MayBeEmpty);
    AreAllProved &= Proof.IsSafe || Wanted.Accesses[Index].IsOnlyAddress;
    DEBUG_WITH_TYPE("bpf-prove-facts",
                    if (!Proof.IsSafe) printFacts(At, Conditions));
    LLVM_DEBUG(if (!Proof.IsSafe) {
      auto *I = cast<Instruction>(Wanted.Accesses[Index].Pointer->getUser());
      dbgs() << "Not proved, line "
             << (I->getDebugLoc() ? I->getDebugLoc().getLine() : 0)
             << ", offset " << Proof.Offset.Min << " to " << Proof.Offset.Max
             << ":" << *I << '\n';
    });
  }
  for (BasicBlock *BB : Order) {
    auto J = Joins.find(BB);
    if (!isLoopHead(*BB))
      continue;
    // The verifier may not see that a loop never comes round.
    if (J == Joins.end() || !J->second.Here || J->second.Returns.empty())
      Found.MostRounds[BB] = 1;
    else if (std::optional<uint64_t> Rounds = countRounds(*BB))
      Found.MostRounds[BB] =
          std::min(*Rounds, Found.MostRounds.lookup_or(BB, *Rounds));
    LLVM_DEBUG(dbgs() << "Rounds at " << BB->getNameOrAsOperand() << ": "
                      << int64_t(Found.MostRounds.lookup_or(BB, -1)) << '\n');
    AreAllProved &=
        Found.MostRounds.lookup_or(BB, UINT64_MAX) <= FewEnoughRounds;
  }
  Found.Result = {INT64_MAX, INT64_MIN};
  for (const auto &[At, Form] : Results) {
    Interval Returned = getInterval(At, Form);
    Found.Result = {std::min(Found.Result.Min, Returned.Min),
                    std::max(Found.Result.Max, Returned.Max)};
  }
  return AreAllProved;
}

static bool areAlike(const Proofs &A, const Proofs &B) {
  return A.MostRounds == B.MostRounds &&
         std::equal(A.Accesses.begin(), A.Accesses.end(), B.Accesses.begin(),
                    [](const AccessProof &X, const AccessProof &Y) {
                      return X.IsSafe == Y.IsSafe &&
                             X.Offset.Min == Y.Offset.Min &&
                             X.Offset.Max == Y.Offset.Max;
                    });
}

Proofs Interpreter::run() {
  Proofs Found;
  Found.Accesses.resize(Wanted.Accesses.size());
  // The points of a loop inherit from its head, which must come first.
  for (BasicBlock *BB : Order)
    for (BasicBlock *Next : successors(BB))
      if (Numbers[Next] <= Numbers[BB] && !Dominators.dominates(Next, BB))
        return Found;

  // The first pass only gathers shapes. Each later try has those of the last.
  constexpr unsigned MostTries = 6, MostQuickTries = 2;
  unsigned QuickTries = 0;
  runPass(/*Confirms=*/false);
  for (unsigned Try = 1; Try <= MostTries; ++Try) {
    startAfresh(/*KeepsGuesses=*/!IsThorough || Try == QuickTries + 1);
    runPass(/*Confirms=*/true);
    if (isOverBudget()) {
      LLVM_DEBUG(dbgs() << F.getName() << ": over budget\n");
      break;
    }
    LLVM_DEBUG(dbgs() << F.getName() << ": " << Pass << " passes, work "
                      << Facts.getWork() << '\n');
    Proofs Before = Found;
    if (checkClaims(Found))
      break;
    keepProofs(Found);
    bool IsStuck = areAlike(Found, Before);
    if (IsThorough && (IsStuck || Try == MostTries - 1) &&
        Try > QuickTries + 1 && !addModes())
      break;
    if (!IsThorough && (IsStuck || Try == MostQuickTries)) {
      QuickTries = Try;
      becomeThorough();
      startAfresh(/*KeepsGuesses=*/true);
      runPass(/*Confirms=*/false);
    }
    findCarried(Found);
  }
  return Found;
}

Proofs llvm::bpf::prove::prove(Function &F, const Claims &Wanted) {
  DEBUG_WITH_TYPE("bpf-prove-facts", dbgs() << F);
  Integer::HasOverflowed = false;
  Proofs Found = Interpreter(F, Wanted).run();
  if (!Integer::HasOverflowed)
    return Found;
  LLVM_DEBUG(dbgs() << F.getName() << ": overflow\n");
  Found = Proofs();
  Found.Accesses.resize(Wanted.Accesses.size());
  return Found;
}
