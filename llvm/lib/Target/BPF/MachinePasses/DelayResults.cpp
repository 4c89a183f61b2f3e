//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The allocator sets the result before the test that leads to the exit, even if
// it has to move the tested value out of r0. Setting it afterwards takes no
// more slots, and leaves less on the path that goes on:
//
//   r1 = r0                      if r0 != 0 goto L
//   r0 = -3                =>    ...
//   if r1 != 0 goto Exit         L: r0 = -3; exit
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-delay-results"
ALWAYS_ENABLED_STATISTIC(NumDelayed, "Results set after their test");

/// Finds the uses in \p Next of the value that \p Copy takes from r0. Fails
/// unless r0 can serve for all, and keep that value until it is next written.
static bool findUses(const MachineInstr &Copy, MachineBasicBlock &Next,
                     SmallVectorImpl<MachineOperand *> &Uses) {
  RegSet Source = getReads(Copy), Open = Source | getWrites(Copy);
  for (MachineInstr &MI : instructionsWithoutDebug(Next.begin(), Next.end())) {
    if (MI.isInlineAsm())
      return false;
    for (MachineOperand &Use : MI.all_uses()) {
      RegSet Read = toRegSet(Use.getReg()) & Open;
      if (!Read)
        continue;
      if (Read == Source || !(Open & Source) || Use.isTied() ||
          Use.isImplicit() || Next.pred_size() != 1)
        return false;
      Uses.push_back(&Use);
    }
    if (!(Open &= ~getWrites(MI)))
      return true;
  }
  return !findLiveOut(Next, Open);
}

static bool delayResult(MachineBasicBlock &Head, MachineBasicBlock &Exit,
                        MachineBasicBlock &Next) {
  if (!onlyExits(Exit) || !hasNItemsOrMore(getBody(Head), 2))
    return false;
  MachineInstr &Jump = *Head.getFirstTerminator();
  auto Last = std::prev(getBody(Head).end());
  MachineInstr &Result = *Last, &Copy = *std::prev(Last);
  RegSet R0 = toRegSet(BPF::R0);
  SmallVector<MachineOperand *> Uses{&Jump.getOperand(0)};
  if (!getMovedConstant(Result) || getWrites(Result) != R0 ||
      !Copy.isMoveReg() || getReads(Copy) != R0 ||
      !InstrFacts(Jump).hasImmediate() || getReads(Jump) != getWrites(Copy) ||
      !findUses(Copy, Next, Uses))
    return false;
  noteRewrite(NumDelayed, Result);
  for (MachineOperand *Use : Uses)
    Use->setReg(BPF::R0);
  MachineFunction &MF = *Head.getParent();
  MachineBasicBlock *Arm = MF.CreateMachineBasicBlock(Head.getBasicBlock());
  MF.push_back(Arm);
  Arm->push_back(MF.CloneMachineInstr(&Result));
  eraseDefinition(Result);
  eraseDefinition(Copy);
  routeThrough(*Arm, &Head, Exit);
  return true;
}

bool bpf::delayResults(MachineFunction &MF) {
  bool Changed = writeOutJumps(MF);
  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB);
        End && End->Taken && !MBB.mayHaveInlineAsmBr()) {
      if (!onlyExits(*End->Taken))
        std::swap(End->Taken, End->Otherwise);
      Changed |= delayResult(MBB, *End->Taken, *End->Otherwise);
    }
  return Changed;
}
