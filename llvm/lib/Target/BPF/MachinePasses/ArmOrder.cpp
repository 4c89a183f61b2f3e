//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which arm of a branch the verifier should follow first.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/ArmOrder.h"
#include "Analysis/PointerKind.h"
#include "Kernel/Limits.h"
#include "MCTargetDesc/Slot.h"
#include "Machine/InstrFacts.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Utils.h"
#include "Support/Remedies.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

/// Guesses from the bound that the latch tests, and the step towards it.
static int64_t guessRounds(MachineLoop &Loop) {
  MachineBasicBlock *Control = Loop.findLoopControlBlock();
  std::optional<BlockEnd> End = Control ? BlockEnd::of(*Control) : std::nullopt;
  if (!End || !End->Taken || !End->Cond[2].isImm())
    return 1;
  int64_t Step = 1;
  Register Counter = End->Cond[1].getReg();
  for (const MachineInstr &MI : reverse(*Control)) {
    InstrFacts Facts(MI);
    if (!(getWrites(MI) & toRegSet(Counter)))
      continue;
    if (Facts.is(AluOp::Add) && MI.getOperand(2).isImm())
      Step = std::max(Step, MI.getOperand(2).getImm());
    // The test may be of an extended copy.
    if (MI.isMoveReg() || Facts.is(AluOp::Lsh) || Facts.is(AluOp::Rsh) ||
        Facts.is(AluOp::Arsh))
      Counter = MI.getOperand(1).getReg();
    else
      break;
  }
  return std::max<int64_t>(End->Cond[2].getImm() / Step, 1);
}

static bool branches(const MachineBasicBlock *MBB) {
  return MBB->succ_size() > 1;
}

void ArmOrder::findLongLoops(MachineFunction &MF) {
  constexpr int64_t LeastShare = MaxPendingBranches / 8;
  int64_t Total = count_if(make_pointer_range(MF), branches);
  for (MachineLoop *Loop : Loops.getLoopsInPreorder()) {
    int64_t Rounds = guessRounds(*Loop);
    int64_t InRound = count_if(Loop->blocks(), branches);
    Total += (Rounds - 1) * InRound;
    if (Rounds * InRound > LeastShare)
      LongLoops.insert(Loop);
  }
  MayFillStack = Total > MaxPendingBranches;
}

/// The results of the paths through \p From, given those \p After it.
uint8_t ArmOrder::getResults(const MachineBasicBlock &From, uint8_t After) {
  if (After & Unchanged)
    for (const MachineInstr &MI : reverse(From))
      if (!MI.isMetaInstruction() && (getWrites(MI) & toRegSet(BPF::R0)))
        return (After & ~Unchanged) |
               (getMovedConstant(MI) ? Constant : Computed);
  return After;
}

void ArmOrder::findResults(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (FillsStack || !F.hasLocalLinkage() || F.hasAddressTaken() ||
      F.getReturnType()->isVoidTy())
    return;
  Results.resize(MF.getNumBlockIDs());
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    uint8_t After = MBB->isReturnBlock() ? Unchanged : 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      After |= Results[Succ->getNumber()];
    Results[MBB->getNumber()] = getResults(*MBB, After);
  }
}

ArmOrder::ArmOrder(MachineFunction &MF)
    : Dominators(MF), Loops(Dominators), Longest(MF.getNumBlockIDs()),
      FillsStack(needs(MF.getFunction(), Remedy::ShortArmsFirst)) {
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    int After = 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      After = std::max(After, Longest[Succ->getNumber()]);
    Longest[MBB->getNumber()] =
        After + static_cast<int>(range_size(getBody(*MBB))) + 1;
  }
  findLongLoops(MF);
  findResults(MF);
}

bool ArmOrder::givesUp(const MachineBasicBlock &From,
                       const MachineBasicBlock &Arm,
                       const MachineBasicBlock &Other) const {
  return !Results.empty() && !Loops.getLoopFor(&From) &&
         getResults(From, Results[Arm.getNumber()]) == Constant &&
         (getResults(From, Results[Other.getNumber()]) & Computed);
}

int ArmOrder::getUrgency(const MachineBasicBlock &From,
                         const MachineBasicBlock &Arm) const {
  // Near an exit, source order lets the verifier report errors in that order.
  constexpr int NearExit = 16;
  const MachineLoop *Loop = Loops.getLoopFor(&From);
  int Length = Longest[Arm.getNumber()];
  if (FillsStack)
    return leavesLoop(From, Arm) ? INT_MAX : INT_MAX / 2 - Length;
  // What follows a loop is not an arm of the test that ends it.
  if (Loop ? leavesLoop(From, Arm) : Length < NearExit)
    return 0;
  return MayFillStack && LongLoops.contains(Loop) ? INT_MAX - Length : Length;
}

/// Whether \p MI stores less than a slot of the stack, through a pointer.
static bool storesFlag(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return (Facts.isRegisterStore() || Facts.isImmediateStore()) &&
         Facts.accessBytes() < SlotSize && getBase(MI).getReg() != BPF::R10 &&
         PointerKinds().getKind(getAccessedPointer(MI)) == PointerKind::Stack;
}

static bool storesOneOf(const MachineInstr &MI, RegSet Registers) {
  return InstrFacts(MI).isRegisterStore() &&
         (toRegSet(MI.getOperand(0).getReg()) & Registers);
}

/// Whether \p Arm begins by clearing a flag in a caller's frame, or an element
/// of an array. The verifier keeps such zeros in mind, so a state that has them
/// covers no other.
static bool clearsFlag(const MachineBasicBlock &Arm) {
  if (Arm.pred_size() != 1)
    return false;
  RegSet Zeros = 0;
  for (const MachineInstr &MI : Arm) {
    if (MI.isCall())
      return false;
    bool StoresZero =
        InstrFacts(MI).isImmediateStore()
            ? MI.getOperand(0).isImm() && !MI.getOperand(0).getImm()
            : storesOneOf(MI, Zeros);
    if (StoresZero && storesFlag(MI))
      return true;
    Zeros = getMovedConstant(MI) == 0 ? Zeros | getWrites(MI)
                                      : Zeros & ~getWrites(MI);
  }
  // A join may store the zero that the arm has chosen.
  if (const MachineBasicBlock *Join = Arm.getSingleSuccessor())
    for (const MachineInstr &MI : *Join) {
      if (!Zeros || MI.isCall())
        break;
      if (storesOneOf(MI, Zeros) && storesFlag(MI))
        return true;
      Zeros &= ~getWrites(MI);
    }
  return false;
}

bool ArmOrder::mustWait(const MachineBasicBlock &From,
                        const MachineBasicBlock &Arm,
                        const MachineBasicBlock &Other) const {
  if (FillsStack)
    return getUrgency(From, Arm) < getUrgency(From, Other);
  if (givesUp(From, Arm, Other))
    return true;
  if ((From.getParent()->getFunction().hasLocalLinkage() ||
       Loops.getLoopFor(&From)) &&
      !givesUp(From, Other, Arm) && clearsFlag(Arm) != clearsFlag(Other))
    return clearsFlag(Arm);
  constexpr int LeastSkipped = 8;
  int Urgency = getUrgency(From, Arm);
  // Each state that is not pruned goes through the rest of the loops.
  return Urgency != 0 && !givesUp(From, Other, Arm) &&
         (Loops.getLoopFor(&Arm) || !LongLoops.empty()) &&
         !Dominators.dominates(&Other, &From) &&
         !Dominators.dominates(&Arm, &From) &&
         getUrgency(From, Other) - Urgency >= LeastSkipped;
}
