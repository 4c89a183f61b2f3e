//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Restates at the start of each block where the source's variables are, since
// DWARF emission forgets that at the end of one.
//
// It stands in for LLVM's LiveDebugValues, which takes a tenth of the time of a
// large function, and whose further findings rest on the kill flags that our
// passes do not keep.
//
// Runs last.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/LexicalScopes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-propagate-variables"
ALWAYS_ENABLED_STATISTIC(NumRestated, "Locations restated");

namespace {
/// A DBG_VALUE that still holds.
struct Location {
  const MachineInstr *Statement;
  unsigned Variable;
  RegSet Registers;
};

/// In order of their variables.
using Locations = SmallVector<Location, 0>;

class Propagator {
public:
  explicit Propagator(MachineFunction &MF)
      : MF(MF), AtStart(MF.getNumBlockIDs()), AtEnd(AtStart.size()) {
    Scopes.scanFunction(MF);
  }
  void run();

private:
  void restate(const MachineInstr &Statement, Locations &Now);
  Locations join(MachineBasicBlock &MBB);
  bool visit(MachineBasicBlock &MBB);

  MachineFunction &MF;
  LexicalScopes Scopes;
  DenseMap<std::pair<const DILocalVariable *, const DILocation *>, unsigned>
      Variables;
  SmallVector<Locations, 0> AtStart;
  SmallVector<std::optional<Locations>, 0> AtEnd;
};
} // namespace

/// The locations of the parts of one variable.
template <typename Range> static auto findParts(Range &All, unsigned Variable) {
  return make_range(std::equal_range(
      All.begin(), All.end(), Location{nullptr, Variable, 0},
      [](const auto &A, const auto &B) { return A.Variable < B.Variable; }));
}

static bool agree(const MachineInstr &A, const MachineInstr &B) {
  return &A == &B ||
         equal(A.operands(), B.operands(),
               [](const auto &X, const auto &Y) { return X.isIdenticalTo(Y); });
}

static bool hasSourceLine(const MachineInstr &MI) {
  return MI.getDebugLoc() && MI.getDebugLoc().getLine();
}

void Propagator::restate(const MachineInstr &Statement, Locations &Now) {
  Location New{&Statement,
               Variables
                   .try_emplace({Statement.getDebugVariable(),
                                 Statement.getDebugLoc().getInlinedAt()},
                                Variables.size())
                   .first->second,
               0};
  auto Parts = findParts(Now, New.Variable);
  auto IsReplaced = [&](const Location &Old) {
    return Statement.getDebugExpression()->fragmentsOverlap(
        Old.Statement->getDebugExpression());
  };
  Location *Place = Now.erase(remove_if(Parts, IsReplaced), Parts.end());
  if (Statement.isUndefDebugValue())
    return;
  for (const MachineOperand &MO : Statement.debug_operands())
    if (MO.isReg())
      New.Registers |= toRegSet(MO.getReg());
  Now.insert(Place, New);
}

/// Predecessors that have not been visited yet are taken to agree.
Locations Propagator::join(MachineBasicBlock &MBB) {
  std::optional<Locations> Now;
  for (const MachineBasicBlock *Pred : MBB.predecessors()) {
    const std::optional<Locations> &Others = AtEnd[Pred->getNumber()];
    if (!Now)
      Now = Others;
    else if (Others)
      erase_if(*Now, [&](const Location &L) {
        return none_of(findParts(*Others, L.Variable), [&](const auto &Other) {
          return agree(*L.Statement, *Other.Statement);
        });
      });
  }
  if (!Now || MBB.isEntryBlock())
    return {};
  // A block that the compiler made may lie within any scope.
  if (any_of(MBB, hasSourceLine))
    erase_if(*Now, [&](const Location &L) {
      return !Scopes.dominates(L.Statement->getDebugLoc(), &MBB);
    });
  return std::move(*Now);
}

/// Returns whether there is news for the successors.
bool Propagator::visit(MachineBasicBlock &MBB) {
  Locations Now = join(MBB);
  // After the first visit, locations only drop out.
  if (AtEnd[MBB.getNumber()] && Now.size() == AtStart[MBB.getNumber()].size())
    return false;
  AtStart[MBB.getNumber()] = Now;
  for (const MachineInstr &MI : MBB)
    if (MI.isDebugValue())
      restate(MI, Now);
    else if (RegSet Writes = getWrites(MI))
      erase_if(Now, [&](const Location &L) { return L.Registers & Writes; });
  AtEnd[MBB.getNumber()] = std::move(Now);
  return true;
}

void Propagator::run() {
  if (Scopes.empty())
    return;
  ReversePostOrderTraversal<MachineFunction *> Order(&MF);
  BitVector IsStale(AtStart.size(), true);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (MachineBasicBlock *MBB : Order) {
      if (!IsStale[MBB->getNumber()])
        continue;
      IsStale.reset(MBB->getNumber());
      if (!visit(*MBB))
        continue;
      Changed = true;
      for (const MachineBasicBlock *Succ : MBB->successors())
        IsStale.set(Succ->getNumber());
    }
  for (MachineBasicBlock &MBB : MF)
    for (const Location &L : AtStart[MBB.getNumber()]) {
      noteRewrite(NumRestated, *L.Statement);
      MBB.insert(MBB.begin(), MF.CloneMachineInstr(L.Statement));
    }
}

bool bpf::propagateVariables(MachineFunction &MF) {
  if (!MF.getFunction().getSubprogram() || MF.size() == 1)
    return false;
  Propagator(MF).run();
  return true;
}
