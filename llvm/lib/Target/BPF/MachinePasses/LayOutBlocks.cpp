//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Orders the blocks so that the fewest need a `goto`. Each block can fall into
// one successor and be fallen into by one predecessor, so this is a matching;
// edges that have no alternative at one end are taken first.
//
// The verifier follows the fall-through first; ArmOrder says where that
// matters.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/ArmOrder.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-lay-out-blocks"
ALWAYS_ENABLED_STATISTIC(NumOrdered, "Branches ordered for the verifier");

namespace {
class Chains {
public:
  explicit Chains(const MachineFunction &MF)
      : Next(MF.getNumBlockIDs()), HasPrevious(Next.size()),
        Classes(Next.size()) {}

  void link(MachineBasicBlock &From, MachineBasicBlock &To) {
    unsigned A = From.getNumber(), B = To.getNumber();
    if (Next[A] || HasPrevious[B] || To.isEntryBlock() ||
        Classes.findLeader(A) == Classes.findLeader(B))
      return;
    Next[A] = &To;
    HasPrevious.set(B);
    Classes.join(A, B);
  }

  SmallVector<MachineBasicBlock *> getOrder(MachineFunction &MF) const {
    SmallVector<MachineBasicBlock *> Order;
    for (MachineBasicBlock &Head : MF)
      if (!HasPrevious[Head.getNumber()])
        for (auto *MBB = &Head; MBB; MBB = Next[MBB->getNumber()])
          Order.push_back(MBB);
    assert(Order.size() == MF.size() && Order.front()->isEntryBlock() &&
           "the chains are no order of the blocks");
    return Order;
  }

private:
  SmallVector<MachineBasicBlock *> Next;
  BitVector HasPrevious;
  IntEqClasses Classes;
};

struct Edge {
  MachineBasicBlock *From, *To;
  bool IsOnlyWayOut;
  int Urgency = 0;

  /// Lower is taken first.
  auto getRank() const {
    int Distance = To->getNumber() - From->getNumber();

    return std::tuple(To->pred_size() != 1, Distance <= 0, !IsOnlyWayOut,
                      -Urgency, std::abs(Distance), From->getNumber());
  }
};
} // namespace

static SmallVector<Edge> findEdges(MachineFunction &MF,
                                   const ArmOrder &Measured) {
  SmallVector<Edge> Edges;
  for (MachineBasicBlock &MBB : MF) {
    std::optional<BlockEnd> End = BlockEnd::of(MBB);
    if (!End)
      continue;
    auto Add = [&](MachineBasicBlock *To, bool IsOnlyWayOut) {
      // An arm that must wait does not get to fall into the join.
      bool SkipsArm = IsOnlyWayOut && End->Taken &&
                      any_of(MBB.successors(), [&](MachineBasicBlock *Arm) {
                        return Arm->getSingleSuccessor() == To &&
                               Measured.mustWait(MBB, *Arm, *To);
                      });
      int Urgency = SkipsArm ? 1 : 0;
      if (To->pred_size() == 1)
        Urgency = Measured.getUrgency(MBB, *To);
      Edges.push_back({&MBB, To, IsOnlyWayOut, Urgency});
    };
    BlockEnd Inverse = *End;
    if (!Inverse.invert(MF)) {
      Add(End->Otherwise, true);
    } else if (Measured.mustWait(MBB, *End->Taken, *End->Otherwise)) {
      noteRewrite(NumOrdered, MBB);
      Add(End->Otherwise, true);
    } else if (Measured.mustWait(MBB, *End->Otherwise, *End->Taken)) {
      noteRewrite(NumOrdered, MBB);
      Inverse.write(MBB);
      Add(End->Taken, true);
    } else {
      Add(End->Otherwise, false);
      Add(End->Taken, false);
    }
  }
  return Edges;
}

bool bpf::layOutBlocks(MachineFunction &MF) {
  if (needs(MF.getFunction(), Remedy::KeepOrder))
    return false;
  writeOutJumps(MF);
  tidyBlocks(MF);
  MF.RenumberBlocks();
  ArmOrder Measured(MF);
  SmallVector<Edge> Edges = findEdges(MF, Measured);

  sort(Edges, [](auto &A, auto &B) { return A.getRank() < B.getRank(); });
  Chains Linked(MF);
  for (const Edge &E : Edges)
    Linked.link(*E.From, *E.To);
  for (MachineBasicBlock *MBB : Linked.getOrder(MF))
    MF.splice(MF.end(), MBB);

  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
      // If there must be a `goto`, it is better on the way out of a loop.
      if (End->Taken && !Measured.givesUp(MBB, *End->Taken, *End->Otherwise) &&
          (End->Taken == MBB.getNextNode() ||
           (End->Otherwise != MBB.getNextNode() &&
            Measured.leavesLoop(MBB, *End->Taken) &&
            !Measured.leavesLoop(MBB, *End->Otherwise))))
        End->invert(MF);
      End->write(MBB, MBB.getNextNode());
    }
  MF.RenumberBlocks();
  return true;
}
