//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A constant that a PHI takes is set before the jump, once for each edge, and
// holds a register on the path that does not jump. Edges that bring the same
// values, such as every `return -1` of a function, get one block that sets
// them.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-group-constant-edges"
ALWAYS_ENABLED_STATISTIC(NumGroups, "Groups of edges given one block");

namespace {
/// For each PHI a constant, or else a register.
using Inputs = SmallVector<std::pair<std::optional<int64_t>, unsigned>, 2>;
using Blocks = SmallVector<MachineBasicBlock *, 4>;
} // namespace

static SmallVector<Blocks> findGroups(MachineBasicBlock &Join) {
  SmallMapVector<MachineBasicBlock *, Inputs, 8> ByPredecessor;
  for (MachineInstr &PHI : Join.phis())
    for (unsigned I = 1; I != PHI.getNumOperands(); I += 2) {
      const MachineOperand &Input = PHI.getOperand(I);
      const MachineInstr *Def = getDefinition(Input);
      auto Constant = Def ? getMovedConstant(*Def) : std::nullopt;
      ByPredecessor[PHI.getOperand(I + 1).getMBB()].emplace_back(
          Constant, Constant ? 0 : Input.getReg().id());
    }

  SmallVector<Blocks> Groups;
  std::map<Inputs, size_t> Indices;
  for (auto &[Pred, Values] : ByPredecessor) {
    if (!BlockEnd::of(*Pred) ||
        none_of(Values, [](auto &Value) { return Value.first.has_value(); }))
      continue;
    auto [It, IsNew] = Indices.try_emplace(Values, Groups.size());
    if (IsNew)
      Groups.emplace_back();
    Groups[It->second].push_back(Pred);
  }
  erase_if(Groups, [](const Blocks &Group) { return Group.size() < 2; });
  return Groups;
}

static void addSharedEdge(MachineBasicBlock &Join, const Blocks &Group) {
  MachineFunction &MF = *Join.getParent();
  noteRewrite(NumGroups, Join);
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineBasicBlock *Shared = MF.CreateMachineBasicBlock();
  MF.insert(Join.getIterator(), Shared);
  for (MachineInstr &PHI : Join.phis()) {
    Register Value = getInput(PHI, *Group.front());
    if (MachineInstr *Def = MRI.getVRegDef(Value);
        Def && getMovedConstant(*Def))
      Value =
          rematerialize(*Def, *Shared, Shared->end()).getOperand(0).getReg();
    replaceInputs(PHI, Group, Value, *Shared);
  }
  routeThrough(*Shared, Group, Join);
}

bool bpf::groupConstantEdges(MachineFunction &MF) {
  writeOutJumps(MF);
  for (MachineBasicBlock &Join : MF)
    if (Join.pred_size() > 2 && !isPinned(Join))
      for (const Blocks &Group : findGroups(Join))
        addSharedEdge(Join, Group);
  return true;
}
