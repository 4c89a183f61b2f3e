//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instructions with effects keep their order. Any other is placed as soon as it
// frees a register, and else either where it stood or when it is first needed.
//
//===----------------------------------------------------------------------===//

#include "Optimize/OrderForPressure.h"
#include "CORE/Relocation.h"
#include "Kernel/Helpers.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-order-for-pressure"
ALWAYS_ENABLED_STATISTIC(NumOrdered, "Blocks ordered anew");

static constexpr int NumRegisters = 10, NumSavedRegisters = 4;

namespace {
/// A value that takes a register, and the instruction that makes it if that is
/// in the block.
struct Node {
  Instruction *I = nullptr;
  /// The nodes whose registers it reads, and those that read its own.
  SmallVector<unsigned, 2> Inputs = {}, Readers = {};
  /// The nodes that must come before it, and after it.
  SmallVector<unsigned, 2> Before = {}, After = {};
  /// The longest chain of instructions that leads to it.
  unsigned Height = 0;
  bool IsLiveOut = false;
};

using Order = SmallVector<unsigned, 0>;

class BlockGraph {
public:
  explicit BlockGraph(BasicBlock &BB);

  void addDependences(AAResults &AA);
  /// How many values \p Steps leaves without a register at its worst point. It
  /// is negative if there are registers to spare.
  int getExcess(const Order &Steps) const;
  void apply(const Order &Steps) const;

  SmallVector<Node, 0> Nodes;
  Order Source;

private:
  unsigned getNode(Value *V);
  void addInputs(unsigned Reader, const Instruction &I);
  void addEdge(unsigned First, unsigned Second);

  BasicBlock &BB;
  DenseMap<const Value *, unsigned> Numbers;
  SmallPtrSet<const Value *, 16> Folded;
};

class Scheduler {
public:
  explicit Scheduler(ArrayRef<Node> Nodes);
  /// Places \p Goal, and before it whatever it still needs.
  void demand(unsigned Goal);

  Order Steps;

private:
  void place(unsigned First);
  bool freesRegister(unsigned Index) const;

  ArrayRef<Node> Nodes;
  BitVector Placed;
  SmallVector<unsigned, 0> Awaited, ReadersLeft;
};
} // namespace

static bool isCall(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
         !cast<CallBase>(I).isInlineAsm();
}

static bool keepsItsPlace(const Instruction &I) {
  return I.mayHaveSideEffects() || I.isTerminator() || isa<AllocaInst>(I) ||
         (isa<CallBase>(I) &&
          (!isa<IntrinsicInst>(I) || I.mayReadFromMemory()));
}

static bool isUsedOutside(const Value &V, const BasicBlock &BB) {
  return any_of(V.users(), [&](const User *U) {
    return isa<PHINode>(U) || cast<Instruction>(U)->getParent() != &BB;
  });
}

/// Whether \p I becomes part of its users, which then read its operands.
static bool isFolded(const Instruction &I) {
  if (I.use_empty() || isUsedOutside(I, *I.getParent()))
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isRelocationGlobal(Load->getPointerOperand());
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  return isa<ICmpInst>(I) ||
         (GEP && !isa<GetElementPtrInst>(GEP->getPointerOperand()) &&
          GEP->hasAllConstantIndices());
}

unsigned BlockGraph::getNode(Value *V) {
  auto [Entry, IsNew] = Numbers.try_emplace(V, Nodes.size());
  if (IsNew)
    Nodes.emplace_back().IsLiveOut = isUsedOutside(*V, BB);
  return Entry->second;
}

void BlockGraph::addEdge(unsigned First, unsigned Second) {
  Nodes[First].After.push_back(Second);
  Nodes[Second].Before.push_back(First);
}

void BlockGraph::addInputs(unsigned Reader, const Instruction &I) {
  for (Value *Operand : I.operands()) {
    if (Folded.contains(Operand)) {
      addInputs(Reader, *cast<Instruction>(Operand));
      continue;
    }
    if (!isa<Instruction, Argument>(Operand) || isa<AllocaInst>(Operand))
      continue;
    unsigned Input = getNode(Operand);
    if (is_contained(Nodes[Reader].Inputs, Input))
      continue;
    Nodes[Reader].Inputs.push_back(Input);
    Nodes[Input].Readers.push_back(Reader);
    if (Nodes[Input].I)
      addEdge(Input, Reader);
    Nodes[Reader].Height =
        std::max(Nodes[Reader].Height, Nodes[Input].Height + 1);
  }
}

BlockGraph::BlockGraph(BasicBlock &BB) : BB(BB) {
  for (Instruction &I :
       make_range(BB.getFirstNonPHIOrDbgOrAlloca(), BB.end())) {
    if (isFolded(I)) {
      Folded.insert(&I);
      continue;
    }
    Source.push_back(getNode(&I));
    Nodes[Source.back()].I = &I;
    addInputs(Source.back(), I);
  }
}

/// Whether \p Load may move below \p I. A call may invalidate its pointer.
static bool mayPass(const LoadInst &Load, const Instruction &I, AAResults &AA) {
  return isa<LoadInst, StoreInst, IntrinsicInst>(I) &&
         !isModSet(AA.getModRefInfo(
             &I, MemoryLocation::get(&Load).getWithoutAATags()));
}

void BlockGraph::addDependences(AAResults &AA) {
  // Bounds the questions that are asked about each store.
  constexpr size_t MostOpenLoads = 64;
  std::optional<unsigned> LastFixed, LastCheck;
  SmallVector<unsigned> OpenLoads;
  for (unsigned Index : Source) {
    const Instruction &I = *Nodes[Index].I;
    bool IsFixed = keepsItsPlace(I);
    if (std::optional<unsigned> Last = IsFixed || I.mayReadFromMemory() ||
                                               !isSafeToSpeculativelyExecute(&I)
                                           ? LastFixed
                                           : LastCheck)
      addEdge(*Last, Index);
    if (!IsFixed) {
      if (isa<LoadInst>(I))
        OpenLoads.push_back(Index);
      continue;
    }
    bool AreTooMany = OpenLoads.size() > MostOpenLoads;
    erase_if(OpenLoads, [&](unsigned Load) {
      if (!AreTooMany && mayPass(*cast<LoadInst>(Nodes[Load].I), I, AA))
        return false;
      addEdge(Load, Index);
      return true;
    });
    LastFixed = Index;
    // Assembly, or a function of the program's, may check what it is given.
    if (const auto *Call = dyn_cast<CallBase>(&I);
        isa<AllocaInst>(I) ||
        (Call && !isa<IntrinsicInst>(I) && !getHelperNumber(*Call)))
      LastCheck = Index;
  }
  for (unsigned Index : drop_end(Source))
    if (Nodes[Index].After.empty())
      addEdge(Index, Source.back());
  // The operand that takes the most steps is computed first.
  for (Node &N : Nodes)
    sort(N.Before, [&](unsigned A, unsigned B) {
      return std::pair(Nodes[B].Height, A) < std::pair(Nodes[A].Height, B);
    });
}

int BlockGraph::getExcess(const Order &Steps) const {
  SmallVector<unsigned, 0> ReadersLeft;
  int Live = 0, Excess = -NumRegisters;
  for (const Node &N : Nodes) {
    ReadersLeft.push_back(N.Readers.size() + N.IsLiveOut);
    Live += !N.I;
  }
  for (unsigned Index : Steps) {
    for (unsigned Input : Nodes[Index].Inputs)
      Live -= --ReadersLeft[Input] == 0;
    if (isCall(*Nodes[Index].I))
      Excess = std::max(Excess, Live - NumSavedRegisters);
    Live += ReadersLeft[Index] != 0;
    Excess = std::max(Excess, Live - NumRegisters);
  }
  return Excess;
}

void BlockGraph::apply(const Order &Steps) const {
  SmallSetVector<Instruction *, 32> Sequence;
  auto Append = [&](Instruction &I, auto &Self) -> void {
    for (Value *Operand : I.operands())
      if (Folded.contains(Operand))
        Self(*cast<Instruction>(Operand), Self);
    Sequence.insert(&I);
  };
  for (unsigned Index : Steps)
    Append(*Nodes[Index].I, Append);
  // Debug records keep their order, beside the instructions that stay.
  for (auto [I, Next] : reverse(zip(drop_end(Sequence), drop_begin(Sequence))))
    if (!keepsItsPlace(*I) && I->getNextNode() != Next)
      I->moveBefore(Next->getIterator());
}

Scheduler::Scheduler(ArrayRef<Node> Nodes)
    : Nodes(Nodes), Placed(Nodes.size()) {
  for (const Node &N : Nodes) {
    Awaited.push_back(N.Before.size());
    ReadersLeft.push_back(N.Readers.size() + N.IsLiveOut);
  }
}

bool Scheduler::freesRegister(unsigned Index) const {
  const Node &N = Nodes[Index];
  return !Placed[Index] && !Awaited[Index] && !isCall(*N.I) &&
         !N.I->isTerminator() &&
         any_of(N.Inputs, [&](unsigned In) { return ReadersLeft[In] == 1; });
}

void Scheduler::place(unsigned First) {
  SmallVector<unsigned> Candidates{First};
  while (!Candidates.empty()) {
    unsigned Index = Candidates.pop_back_val();
    if (Index == First ? Placed[Index] : !freesRegister(Index))
      continue;
    Placed.set(Index);
    Steps.push_back(Index);
    for (unsigned Input : Nodes[Index].Inputs)
      if (--ReadersLeft[Input] == 1)
        append_range(Candidates, Nodes[Input].Readers);
    for (unsigned Later : Nodes[Index].After)
      if (--Awaited[Later] == 0)
        Candidates.push_back(Later);
  }
}

void Scheduler::demand(unsigned Goal) {
  SmallVector<unsigned> Pending{Goal};
  while (!Pending.empty()) {
    unsigned Index = Pending.back();
    if (!Placed[Index] && Awaited[Index])
      append_range(Pending, reverse(Nodes[Index].Before));
    else
      place(Pending.pop_back_val());
  }
}

static bool reorder(BasicBlock &BB, FunctionAnalysisManager &FAM) {
  // The values that only pass through the block are not counted.
  constexpr int Margin = 2;
  BlockGraph Graph(BB);
  int Least = Graph.getExcess(Graph.Source);
  if (Least <= -Margin)
    return false;
  Graph.addDependences(FAM.getResult<AAManager>(*BB.getParent()));
  Order Best;
  // Where one call is the worst point in any order, the others count too.
  bool MustBeLazy = needs(*BB.getParent(), Remedy::ComputeLate);
  for (bool IsLazy : {false, true}) {
    Scheduler S(Graph.Nodes);
    for (unsigned Index : Graph.Source)
      if (const Instruction &I = *Graph.Nodes[Index].I;
          !IsLazy || keepsItsPlace(I) || (MustBeLazy && isa<LoadInst>(I)))
        S.demand(Index);
    if (int Excess = Graph.getExcess(S.Steps); Excess < Least || MustBeLazy) {
      Least = Excess;
      Best = std::move(S.Steps);
    }
  }
  if (Best.empty())
    return false;
  noteRewrite(NumOrdered, BB.back());
  Graph.apply(Best);
  return true;
}

PreservedAnalyses OrderForPressurePass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (BasicBlock *BB : depth_first(&F))
    if (hasNItemsOrMore(*BB, NumRegisters))
      Changed |= reorder(*BB, FAM);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
