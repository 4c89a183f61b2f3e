//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds what code asks of the loader and the kernel even where it never runs.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Demands.h"
#include "Kernel/Symbols.h"
#include "Optimize/ShareFunctions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isNewerAtomic(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return isa<AtomicCmpXchgInst>(I) ||
         (Update &&
          (Update->getOperation() != AtomicRMWInst::Add || !I.use_empty()));
}

static void addSymbols(const Value *V, bool IsCalled, Demands::Set &Found) {
  if (const auto *Symbol = dyn_cast<GlobalObject>(V)) {
    if ((Symbol->isDeclaration() && Symbol->hasSection()) ||
        isMapDefinition(*Symbol) || (isa<Function>(Symbol) && !IsCalled))
      Found.insert(Symbol);
  } else if (const auto *Expression = dyn_cast<ConstantExpr>(V)) {
    for (const Value *Operand : Expression->operand_values())
      addSymbols(Operand, /*IsCalled=*/false, Found);
  }
}

namespace {
/// What is left of a function for some constant arguments.
class Specialized {
public:
  Specialized(Function &F, ArrayRef<Constant *> Arguments);

  Value *get(Value *V) const { return Simplified.lookup_or(V, V); }
  /// Null if \p U is for an edge that is not taken.
  Value *getIfTaken(const Use &U) const {
    const auto *Phi = dyn_cast<PHINode>(U.getUser());
    return !Phi || Taken.contains({Phi->getIncomingBlock(U), Phi->getParent()})
               ? get(U)
               : nullptr;
  }

  /// The instructions that stay whether they are used or not.
  SmallVector<Instruction *> Effects;

private:
  void simplify(Instruction &I);
  void simplify(PHINode &Phi, const SmallPtrSetImpl<BasicBlock *> &Visited);
  BasicBlock *findOnlySuccessor(Instruction &End) const;

  DenseMap<Value *, Value *> Simplified;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> Taken;
};
} // namespace

Specialized::Specialized(Function &F, ArrayRef<Constant *> Arguments) {
  for (auto [Parameter, Argument] : zip(F.args(), Arguments))
    if (Argument)
      Simplified[&Parameter] = Argument;
  SmallPtrSet<BasicBlock *, 32> Reached = {&F.getEntryBlock()}, Visited;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    Visited.insert(BB);
    if (!Reached.contains(BB))
      continue;
    for (Instruction &I : *BB)
      if (I.mayHaveSideEffects() || I.isTerminator())
        Effects.push_back(&I);
      else if (auto *Phi = dyn_cast<PHINode>(&I))
        simplify(*Phi, Visited);
      else
        simplify(I);
    BasicBlock *Only = findOnlySuccessor(BB->back());
    for (BasicBlock *Next : successors(BB))
      if (!Only || Next == Only) {
        Taken.insert({BB, Next});
        Reached.insert(Next);
      }
  }
}

void Specialized::simplify(Instruction &I) {
  SmallVector<Value *> Operands(
      map_range(I.operand_values(), [&](Value *V) { return get(V); }));
  if (!equal(Operands, I.operand_values()))
    if (Value *Result =
            simplifyInstructionWithOperands(&I, Operands, I.getDataLayout()))
      Simplified[&I] = Result;
}

void Specialized::simplify(PHINode &Phi,
                           const SmallPtrSetImpl<BasicBlock *> &Visited) {
  SmallPtrSet<Value *, 4> Choices;
  for (const Use &In : Phi.incoming_values()) {
    BasicBlock *From = Phi.getIncomingBlock(In);
    if (From == Phi.getParent() || !Visited.contains(From))
      return;
    Choices.insert(getIfTaken(In));
  }
  Choices.erase(nullptr);
  if (Choices.size() == 1)
    Simplified[&Phi] = *Choices.begin();
}

BasicBlock *Specialized::findOnlySuccessor(Instruction &End) const {
  auto *Number = isa<BranchInst, SwitchInst>(End)
                     ? dyn_cast<ConstantInt>(get(End.getOperand(0)))
                     : nullptr;
  if (!Number)
    return nullptr;
  if (auto *Switch = dyn_cast<SwitchInst>(&End))
    return Switch->findCaseValue(Number)->getCaseSuccessor();
  return End.getSuccessor(Number->isZero());
}

const Demands::Set &Demands::of(Function &F, const Arguments &Given) {
  constexpr size_t MostVersions = 10000;
  auto [Entry, IsNew] = Known.try_emplace({&F, Given});
  Set &Found = Entry->second;
  if (!IsNew)
    return Found;
  Specialized Body(F, Given);
  SetVector<Instruction *> Live(from_range, Body.Effects);
  for (size_t Next = 0; Next != Live.size(); ++Next) {
    auto *Call = dyn_cast<CallBase>(Live[Next]);
    if (isNewerAtomic(*Live[Next]))
      Found.insert(nullptr);
    for (const Use &U : Live[Next]->operands())
      if (Value *Operand = Body.getIfTaken(U);
          isa_and_present<Instruction>(Operand))
        Live.insert(cast<Instruction>(Operand));
      else if (Operand)
        addSymbols(Operand, Call && Call->isCallee(&U), Found);
    if (Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        Callee && !Callee->isDeclaration()) {
      // Only these may yet be inlined, and none of them recurs.
      Arguments Passed(Callee->arg_size());
      if (Callee->hasFnAttribute(HeldFunction) && Known.size() < MostVersions)
        for (auto [Argument, Number] : zip(Call->args(), Passed))
          Number = dyn_cast<Constant>(Body.get(Argument));
      set_union(Found, of(*Callee, Passed));
    }
  }
  return Found;
}
