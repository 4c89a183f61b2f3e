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

#include "Analysis/PointerKind.h"
#include "Kernel/Symbols.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/MergeRules.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-hoist-arms"
ALWAYS_ENABLED_STATISTIC(NumArms, "Arms emptied");
ALWAYS_ENABLED_STATISTIC(NumExchanged, "Constants of two arms exchanged");
ALWAYS_ENABLED_STATISTIC(NumCommon, "Instructions of both arms hoisted");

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

/// A bit test has no inverse, so it had better skip an arm than jump to one. If
/// that arm only replaces one constant by another, this exchanges the two.
static bool exchangeConstants(MachineBasicBlock &Head, BlockEnd End) {
  MachineBasicBlock &Arm = *End.Taken;
  if (BlockEnd(End).invert(*Head.getParent()) || Arm.pred_size() != 1 ||
      isPinned(Arm) || Arm.getSingleSuccessor() != End.Otherwise ||
      !hasSingleElement(getBody(Arm)))
    return false;
  MachineInstr &Later = *getBody(Arm).begin();
  auto Before = instructionsWithoutDebug(Head.rbegin(), Head.rend());
  auto Earlier = find_if(Before, [&](const MachineInstr &MI) {
    return (getReads(MI) | getWrites(MI)) & getWrites(Later);
  });
  if (!getMovedConstant(Later) || Earlier == Before.end() ||
      !getMovedConstant(*Earlier))
    return false;
  noteRewrite(NumExchanged, Later);
  MachineInstr &First = *Earlier;
  Head.insert(First, Later.removeFromParent());
  Arm.insert(Arm.begin(), First.removeFromParent());
  std::swap(End.Taken, End.Otherwise);
  End.write(Head);
  return true;
}

/// What makes the number that \p Jump tests, if the verifier learns nothing
/// from the test about any other: it has no copy, and no later use.
static MachineInstr *findLoneOperand(MachineInstr &Jump) {
  RegSet Tested = getReads(Jump);
  if (!InstrFacts(Jump).hasImmediate() ||
      findLiveOut(*Jump.getParent(), Tested))
    return nullptr;
  for (MachineInstr &MI : reverse(getBody(*Jump.getParent())))
    if ((getReads(MI) | getWrites(MI)) & Tested) {
      InstrFacts Facts(MI);
      return getWrites(MI) == Tested &&
                     (MI.isMoveImmediate() || Facts.is(AluOp::And) ||
                      (Facts.isPlainLoad() && isFrozen(getAccessedPointer(MI))))
                 ? &MI
                 : nullptr;
    }
  return nullptr;
}

/// The first few instructions of \p Arm that could run before all the others.
/// Only moves, unless they need nothing that the test teaches.
static SmallVector<MachineInstr *, 4> findLeading(MachineBasicBlock &Arm,
                                                  bool TestIsIdle) {
  constexpr unsigned Lookahead = 8;
  SmallVector<MachineInstr *, 4> Leading;
  RegSet Read = 0, Written = 0;
  bool HasStored = false;
  for (auto [Index, MI] : enumerate(getBody(Arm))) {
    if (Index == Lookahead || MI.isCall() || MI.isInlineAsm())
      break;
    InstrFacts Facts(MI);
    bool MayMove =
        isHarmless(MI) ||
        (MI.getDesc().isRematerializable() && !carriesRelocation(MI)) ||
        (TestIsIdle && (Facts.isAlu() || (Facts.isPlainLoad() && !HasStored &&
                                          !MI.hasOrderedMemoryRef())));
    if (MayMove && !(getWrites(MI) & (Read | Written)) &&
        !(getReads(MI) & Written))
      Leading.push_back(&MI);
    Read |= getReads(MI);
    Written |= getWrites(MI);
    HasStored |= MI.mayStore() || MI.hasOrderedMemoryRef();
  }
  return Leading;
}

/// Has \p Jump test the constant \p Operand in another register.
static bool vacate(MachineInstr &Operand, MachineInstr &Jump) {
  // The JITs save r6-r9 only for a function that uses them.
  constexpr RegSet Scratch = 0x3f;
  RegSet Free = Scratch & ~getReads(Jump);
  Free &= ~findLiveOut(*Jump.getParent(), Free);
  if (!Operand.isMoveImmediate() || !Free)
    return false;
  Operand.moveBefore(&Jump);
  for (MachineInstr *MI : {&Operand, &Jump})
    MI->getOperand(0).setReg(getRegister(countr_zero(Free)));
  return true;
}

/// Does once, before the jump, something that both arms begin with.
static bool hoistCommon(MachineBasicBlock &Head, const BlockEnd &End,
                        PointerKinds &Kinds) {
  for (const MachineBasicBlock *Arm : {End.Taken, End.Otherwise})
    if (Arm->pred_size() != 1 || isPinned(*Arm))
      return false;
  MachineInstr &Jump = *Head.getFirstTerminator();
  MachineInstr *Operand = findLoneOperand(Jump);
  auto Others = findLeading(*End.Otherwise, Operand);
  for (MachineInstr *MI : findLeading(*End.Taken, Operand)) {
    auto *Twin = find_if(Others, [&](MachineInstr *Other) {
      return Other->isIdenticalTo(*MI) &&
             (!MI->mayLoad() || canShareAccess(*MI, *Other, Kinds));
    });
    if (Twin == Others.end() || (getReads(*MI) & getBoundedAlone(Jump)) ||
        ((getWrites(*MI) & getReads(Jump)) &&
         !(Operand && vacate(*Operand, Jump))))
      continue;
    noteRewrite(NumCommon, *MI);
    absorb(*MI, **Twin);
    (*Twin)->eraseFromParent();
    MI->setDebugLoc(Jump.getDebugLoc());
    Head.insert(Jump, MI->removeFromParent());
    return true;
  }
  return false;
}

bool bpf::hoistArms(MachineFunction &MF) {
  writeOutJumps(MF);
  PointerKinds Kinds;
  for (MachineBasicBlock *MBB : post_order(&MF))
    if (std::optional<BlockEnd> End = BlockEnd::of(*MBB);
        End && End->Taken && End->Taken != End->Otherwise &&
        !MBB->mayHaveInlineAsmBr())
      while (hoistCommon(*MBB, *End, Kinds))
        ;
  Liveness Live(MF);
  for (MachineBasicBlock &MBB : MF) {
    std::optional<BlockEnd> End = BlockEnd::of(MBB);
    if (!End || !End->Taken || MBB.mayHaveInlineAsmBr())
      continue;
    RegSet InTaken = Live.in(*End->Taken), InOther = Live.in(*End->Otherwise);
    if (!exchangeConstants(MBB, *End) &&
        !hoistArm(MBB, *End->Taken, *End->Otherwise, InOther))
      hoistArm(MBB, *End->Otherwise, *End->Taken, InTaken);
  }
  tidyBlocks(MF);
  return true;
}
