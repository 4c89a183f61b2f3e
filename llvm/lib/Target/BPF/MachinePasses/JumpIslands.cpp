//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before v4 a jump reaches 32767 slots. A longer one goes in hops: the function
// is cut at regular stations, and each holds a `goto` for every far target
// that passes it. (With `gotol`, LLVM's branch relaxation serves.)
//
// Runs last, when sizes are final.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-jump-islands"
ALWAYS_ENABLED_STATISTIC(NumIslands, "Islands on the way to a block");

/// In slots. A hop spans one interval; the rest of a jump's reach is room for
/// the islands themselves.
static constexpr int64_t Interval = 12000;

namespace {
class IslandBuilder {
public:
  explicit IslandBuilder(MachineFunction &MF)
      : MF(MF), TII(*getSubtarget(MF).getInstrInfo()) {}
  bool run();

private:
  struct Jump {
    MachineInstr *MI;
    int64_t Position;
  };

  void measure();
  void cutAtStations();
  MachineBasicBlock *route(int64_t From, MachineBasicBlock *Target);
  MachineBasicBlock *getIsland(size_t Station, MachineBasicBlock *Target);

  MachineFunction &MF;
  const BPFInstrInfo &TII;
  DenseMap<const MachineBasicBlock *, int64_t> Starts;
  SmallVector<Jump> Jumps;
  /// Islands go in front of these blocks, which are in order.
  SmallVector<MachineBasicBlock *> Stations;
  DenseMap<std::pair<size_t, MachineBasicBlock *>, MachineBasicBlock *> Islands;
};
} // namespace

void IslandBuilder::measure() {
  Jumps.clear();
  int64_t Position = 0;
  for (MachineBasicBlock &MBB : MF) {
    Starts[&MBB] = Position;
    for (MachineInstr &MI : MBB) {
      Position += TII.getInstSizeInBytes(MI) / SlotSize;
      if (MI.isBranch() && !MI.isIndirectBranch())
        Jumps.push_back({&MI, Position});
    }
  }
}

void IslandBuilder::cutAtStations() {
  int64_t Since = 0;
  for (MachineBasicBlock &MBB : MF) {
    if (Since >= Interval) {
      Stations.push_back(&MBB);
      Since = 0;
    }
    for (MachineInstr &MI : MBB) {
      Since += TII.getInstSizeInBytes(MI) / SlotSize;
      // Assembly that jumps stays in the block that has its successors.
      if (Since >= Interval && !MI.isTerminator() &&
          !MBB.mayHaveInlineAsmBr()) {
        MBB.splitAt(MI, /*UpdateLiveIns=*/false);
        break;
      }
    }
  }
}

MachineBasicBlock *IslandBuilder::getIsland(size_t Station,
                                            MachineBasicBlock *Target) {
  if (MachineBasicBlock *Known = Islands.lookup({Station, Target}))
    return Known;
  noteRewrite(NumIslands, *Target);
  MachineBasicBlock *After = Stations[Station];
  MachineBasicBlock *Next = route(Starts[After], Target);
  MachineBasicBlock *Before = After->getPrevNode();
  if (auto Last = Before->getLastNonDebugInstr();
      Before->isSuccessor(After) &&
      (Last == Before->end() || !Last->isBarrier()))
    TII.insertUnconditionalBranch(*Before, After, DebugLoc());
  MachineBasicBlock *Island = MF.CreateMachineBasicBlock();
  MF.insert(After->getIterator(), Island);
  TII.insertUnconditionalBranch(*Island, Next, DebugLoc());
  Island->addSuccessor(Next);
  return Islands[{Station, Target}] = Island;
}

/// The block that a jump at \p From must name to end up at \p Target.
MachineBasicBlock *IslandBuilder::route(int64_t From,
                                        MachineBasicBlock *Target) {
  int64_t Distance = Starts[Target] - From;
  if (std::abs(Distance) <= 2 * Interval)
    return Target;
  size_t Station = partition_point(Stations,
                                   [&](MachineBasicBlock *MBB) {
                                     return Starts[MBB] < From + (Distance > 0);
                                   }) -
                   Stations.begin() - (Distance < 0);
  // A long stretch of assembly has no station; the assembler reports that.
  return Station < Stations.size() ? getIsland(Station, Target) : Target;
}

bool IslandBuilder::run() {
  measure();
  if (all_of(Jumps, [&](const Jump &J) {
        return isInt<16>(Starts[TII.getBranchDestBlock(*J.MI)] - J.Position);
      }))
    return false;

  cutAtStations();
  measure();
  for (const Jump &J : Jumps) {
    MachineBasicBlock *Target = TII.getBranchDestBlock(*J.MI);
    // A block's second jump to one target has been sent on with its first.
    if (!Starts.contains(Target))
      continue;
    if (MachineBasicBlock *Hop = route(J.Position, Target); Hop != Target)
      J.MI->getParent()->ReplaceUsesOfBlockWith(Target, Hop);
  }
  MF.RenumberBlocks();
  return true;
}

bool bpf::addJumpIslands(MachineFunction &MF) {
  return !getSubtarget(MF).hasGotol() && IslandBuilder(MF).run();
}
