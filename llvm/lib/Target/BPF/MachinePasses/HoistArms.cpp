//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Local rewrites of a conditional jump after allocation:
//
//   if c goto A; goto B         r1 = 5
//   A: r1 = 5; goto J      =>   if c goto J; goto B
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-hoist-arms"
ALWAYS_ENABLED_STATISTIC(NumArms, "Arms emptied");
ALWAYS_ENABLED_STATISTIC(NumCommon, "Moves of both arms hoisted");

/// Whether \p MI may run on a path that does not need it. Arithmetic may not:
/// the verifier would see it before the check that makes it legal.
static bool isHarmless(const MachineInstr &MI) {
  return (MI.isMoveReg() || getMovedConstant(MI)) &&
         toRegSet(MI.getOperand(0).getReg());
}

/// Empties \p Arm into \p Head, which saves the `goto` at its end.
static bool hoistArm(MachineBasicBlock &Head, MachineBasicBlock &Arm,
                     MachineBasicBlock &Other, RegSet NeededByOther) {
  constexpr unsigned MostMoves = 2;
  std::optional<BlockEnd> ArmEnd = BlockEnd::of(Arm);
  if (Arm.pred_size() != 1 || isPinned(Arm) || !ArmEnd || ArmEnd->Taken)
    return false;
  // An arm that rejoins the other side needs no `goto`.
  if (ArmEnd->Otherwise == &Other)
    return false;
  auto Jump = Head.getFirstTerminator();
  RegSet Protected = NeededByOther | getReads(*Jump);
  auto Moves = getBody(Arm);
  if (!hasNItemsOrLess(Moves, MostMoves) ||
      !all_of(Moves, [&](const MachineInstr &MI) {
        return isHarmless(MI) && !(getWrites(MI) & Protected) &&
               !(getReads(MI) & getBoundedAlone(*Jump));
      }))
    return false;
  noteRewrite(NumArms, Arm);
  for (MachineInstr &MI : make_early_inc_range(Moves))
    Head.insert(Jump, MI.removeFromParent());
  return true;
}

/// The first few instructions of \p Arm that could run before all the others.
static SmallVector<MachineInstr *, 4> findLeadingMoves(MachineBasicBlock &Arm) {
  constexpr unsigned Lookahead = 8;
  SmallVector<MachineInstr *, 4> Moves;
  RegSet Read = 0, Written = 0;
  for (auto [Index, MI] : enumerate(getBody(Arm))) {
    if (Index == Lookahead || MI.isCall() || MI.isInlineAsm())
      break;
    bool IsAddress =
        MI.getDesc().isRematerializable() && !carriesRelocation(MI);
    if ((IsAddress || isHarmless(MI)) && !(getWrites(MI) & (Read | Written)) &&
        !(getReads(MI) & Written))
      Moves.push_back(&MI);
    Read |= getReads(MI);
    Written |= getWrites(MI);
  }
  return Moves;
}

/// Makes once, before the jump, the moves that both arms begin with.
static void hoistCommonMoves(MachineBasicBlock &Head, const BlockEnd &End) {
  for (const MachineBasicBlock *Arm : {End.Taken, End.Otherwise})
    if (Arm->pred_size() != 1 || isPinned(*Arm))
      return;
  auto Jump = Head.getFirstTerminator();
  auto Others = findLeadingMoves(*End.Otherwise);
  for (MachineInstr *Move : findLeadingMoves(*End.Taken)) {
    auto *Twin = find_if(
        Others, [&](MachineInstr *MI) { return MI->isIdenticalTo(*Move); });
    if (Twin == Others.end() || (getWrites(*Move) & getReads(*Jump)) ||
        (getReads(*Move) & getBoundedAlone(*Jump)))
      continue;
    noteRewrite(NumCommon, *Move);
    (*Twin)->eraseFromParent();
    Others.erase(Twin);
    Move->setDebugLoc(Jump->getDebugLoc());
    Head.insert(Jump, Move->removeFromParent());
  }
}

bool bpf::hoistArms(MachineFunction &MF) {
  writeOutJumps(MF);
  for (MachineBasicBlock *MBB : post_order(&MF))
    if (std::optional<BlockEnd> End = BlockEnd::of(*MBB);
        End && End->Taken && End->Taken != End->Otherwise &&
        !MBB->mayHaveInlineAsmBr())
      hoistCommonMoves(*MBB, *End);
  Liveness Live(MF);
  for (MachineBasicBlock &MBB : MF) {
    std::optional<BlockEnd> End = BlockEnd::of(MBB);
    if (!End || !End->Taken || MBB.mayHaveInlineAsmBr())
      continue;
    RegSet InTaken = Live.in(*End->Taken), InOther = Live.in(*End->Otherwise);
    if (!hoistArm(MBB, *End->Taken, *End->Otherwise, InOther))
      hoistArm(MBB, *End->Otherwise, *End->Taken, InTaken);
  }
  tidyBlocks(MF);
  return true;
}
