//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address takes two slots to build and one to load. Where no register was
// free for one that is built often, this keeps it on the stack. That takes
// eight bytes, which only a wish for size justifies.
//
// Runs once the frame is laid out, and nothing will share more of them.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Symbols.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackRoom.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-stash-addresses"
ALWAYS_ENABLED_STATISTIC(NumReloaded, "Addresses loaded from the stack");

namespace {
/// Sites that build one address. The first dominates the others.
using Group = SmallVector<MachineInstr *>;

struct Plan {
  SmallVector<Group, 1> Groups;
  /// If no site of the only group dominates the rest, a block that does.
  MachineBasicBlock *Above = nullptr;
  int Saving = 0;
};
} // namespace

/// In the order of a walk down the tree of dominators.
static auto findSites(MachineDominatorTree &Dominators) {
  MapVector<std::pair<const GlobalValue *, int64_t>, Group> Sites;
  for (MachineDomTreeNode *Node : depth_first(Dominators.getRootNode()))
    for (MachineInstr &MI : *Node->getBlock()) {
      if (MI.getOpcode() == BPF::FRAME_ADDRESS)
        Sites[{nullptr, getDisplacement(MI).getImm()}].push_back(&MI);
      // Loaders look for the address of a setting beside its test.
      else if (MI.isMoveImmediate() && MI.getOperand(1).isGlobal() &&
               !carriesRelocation(MI) &&
               !isSetting(*MI.getOperand(1).getGlobal()))
        Sites[{MI.getOperand(1).getGlobal(), MI.getOperand(1).getOffset()}]
            .push_back(&MI);
    }
  return Sites;
}

static Plan makePlan(const Group &Sites, MachineDominatorTree &Dominators,
                     const Liveness &Live) {
  // Each group pays for a store, and saves nothing at its first site.
  constexpr int CostOfGroup = 2;
  Plan Result;
  MachineBasicBlock *Above = Sites.front()->getParent();
  for (MachineInstr *MI : Sites) {
    if (Result.Groups.empty() ||
        !Dominators.dominates(Result.Groups.back().front()->getParent(),
                              MI->getParent()))
      Result.Groups.emplace_back();
    Result.Groups.back().push_back(MI);
    Above = Dominators.findNearestCommonDominator(Above, MI->getParent());
  }
  erase_if(Result.Groups,
           [](const Group &G) { return G.size() <= CostOfGroup; });
  for (const Group &G : Result.Groups)
    Result.Saving += int(G.size()) - CostOfGroup;

  while (Above && (Live.in(*Above) & toRegSet(BPF::R0))) {
    MachineDomTreeNode *Next = Dominators.getNode(Above)->getIDom();
    Above = Next ? Next->getBlock() : nullptr;
  }
  if (int Saving = int(Sites.size()) - CostOfGroup - 1;
      Above && Saving > Result.Saving && !mayBePoisoned(*Sites.front()))
    return {{Sites}, Above, Saving};
  return Result;
}

static void apply(Plan &P, MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  int64_t Offset = -int64_t(alignTo(Frame.getStackSize(), SlotSize)) - SlotSize;
  Frame.setStackSize(-Offset);
  if (P.Above) {
    Group &G = P.Groups.front();
    G.insert(G.begin(), MF.CloneMachineInstr(G.front()));
    G.front()->getOperand(0).setReg(BPF::R0);
    G.front()->setDebugLoc(P.Above->findDebugLoc(P.Above->begin()));
    P.Above->insert(P.Above->begin(), G.front());
  }
  for (Group &G : P.Groups) {
    MachineInstr &First = *G.front();
    BuildMI(*First.getParent(), std::next(First.getIterator()),
            First.getDebugLoc(),
            getSubtarget(MF).getInstrInfo()->get(BPF::STX64))
        .addReg(First.getOperand(0).getReg())
        .addReg(BPF::R10)
        .addImm(Offset);
    for (MachineInstr *MI : drop_begin(G)) {
      noteRewrite(NumReloaded, *MI);
      buildBefore(*MI, BPF::LDX64, MI->getOperand(0).getReg())
          .addReg(BPF::R10)
          .addImm(Offset);
      MI->eraseFromParent();
    }
  }
}

bool bpf::stashAddresses(MachineFunction &MF) {
  if (!MF.getFunction().hasOptSize())
    return false;
  MachineDominatorTree Dominators(MF);
  Liveness Live(MF);
  SmallVector<Plan> Plans;
  for (auto &[Address, Sites] : findSites(Dominators))
    if (Plan P = makePlan(Sites, Dominators, Live); P.Saving > 0)
      Plans.push_back(std::move(P));
  if (Plans.empty())
    return false;

  // Leaves room for the other frames of a chain to do the same.
  int64_t Room = (getSpareStack(MF, LikelySpills) - LikelySpills) / 4;
  for (; Room >= SlotSize && !Plans.empty(); Room -= SlotSize) {
    Plan *Best = max_element(Plans, [](const Plan &A, const Plan &B) {
      return A.Saving < B.Saving;
    });
    apply(*Best, MF);
    Plans.erase(Best);
  }
  return true;
}
