//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before 6.7, the kernel lets only a jump close a loop. A block that would fall
// into the start of its loop gets a `goto +0`, which the kernel removes later.
//
// Runs after layout, and after every pass that puts a block on an edge.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-close-loops"
ALWAYS_ENABLED_STATISTIC(NumClosed, "Loops closed with a jump");

/// The successors of \p MBB, with the one that the kernel follows first last.
static SmallVector<MachineBasicBlock *, 2> getWaysOn(MachineBasicBlock &MBB) {
  auto Last = MBB.getLastNonDebugInstr();
  MachineBasicBlock *First = Last != MBB.end() && Last->isUnconditionalBranch()
                                 ? Last->getOperand(0).getMBB()
                                 : MBB.getNextNode();
  SmallVector<MachineBasicBlock *, 2> Ways(MBB.successors());
  if (auto *Found = find(Ways, First); Found != Ways.end())
    std::swap(*Found, Ways.back());
  return Ways;
}

bool bpf::closeLoops(MachineFunction &MF) {
  // Where a loop has several entries, its start is the one that the kernel's
  // search meets first.
  struct Visit {
    MachineBasicBlock *MBB;
    SmallVector<MachineBasicBlock *, 2> Ways;
  };
  SmallVector<Visit> Path;
  BitVector IsSeen(MF.getNumBlockIDs()), IsOnPath(MF.getNumBlockIDs());
  auto Enter = [&](MachineBasicBlock &MBB) {
    IsSeen[MBB.getNumber()] = IsOnPath[MBB.getNumber()] = true;
    Path.push_back({&MBB, getWaysOn(MBB)});
  };
  bool Changed = false;
  for (Enter(MF.front()); !Path.empty();) {
    auto &[MBB, Ways] = Path.back();
    if (Ways.empty()) {
      IsOnPath.reset(MBB->getNumber());
      Path.pop_back();
      continue;
    }
    MachineBasicBlock *Next = Ways.pop_back_val();
    if (!IsSeen[Next->getNumber()]) {
      Enter(*Next);
    } else if (IsOnPath[Next->getNumber()] && MBB->isLayoutSuccessor(Next) &&
               MBB->terminators().empty()) {
      noteRewrite(NumClosed, *MBB);
      getSubtarget(MF).getInstrInfo()->insertUnconditionalBranch(
          *MBB, Next, MBB->findPrevDebugLoc(MBB->end()));
      Changed = true;
    }
  }
  return Changed;
}
