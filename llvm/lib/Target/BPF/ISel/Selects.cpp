//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// BPF has no conditional move, so a selection is a branch. It is made with two
// empty arms: the allocator puts each copy where it is needed, and an arm that
// stays empty is folded away.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "Machine/InstrFacts.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace {
enum SelectOperand { Result, IfTaken, IfNotTaken, Jump, LHS, RHS };
} // namespace

/// Whether \p Select chooses one of the operands that it compares, so that it
/// does not matter which it takes when they are equal.
static bool choosesExtreme(const MachineInstr &Select) {
  auto AreSame = [&](unsigned A, unsigned B) {
    return Select.getOperand(A).isIdenticalTo(Select.getOperand(B));
  };
  return (AreSame(IfTaken, LHS) && AreSame(IfNotTaken, RHS)) ||
         (AreSame(IfTaken, RHS) && AreSame(IfNotTaken, LHS));
}

/// Gives the selection \p MI the very test of \p First, if that can serve it.
static bool adoptCondition(MachineInstr &MI, const MachineInstr &First) {
  if (MI.getOpcode() != BPF::SELECT)
    return false;
  auto GetFacts = [](const MachineInstr &Select) {
    return bpf::InstrFacts(Select.getMF()->getSubtarget().getInstrInfo()->get(
        Select.getOperand(Jump).getImm()));
  };
  auto Compares = [&](unsigned Left, unsigned Right) {
    return MI.getOperand(Left).isIdenticalTo(First.getOperand(LHS)) &&
           MI.getOperand(Right).isIdenticalTo(First.getOperand(RHS));
  };
  bool IsSwapped = !Compares(LHS, RHS);
  if (GetFacts(MI).is32() != GetFacts(First).is32() ||
      (IsSwapped && !Compares(RHS, LHS)))
    return false;
  bpf::Condition Wanted = GetFacts(First).condition(),
                 Own = GetFacts(MI).condition();
  if (IsSwapped)
    Own = bpf::swapOperands(Own);
  bool IsExtreme = Own != bpf::swapOperands(Own) && choosesExtreme(MI);
  bool IsInverse = bpf::invert(Own) == Wanted ||
                   (IsExtreme && bpf::swapOperands(Own) == Wanted);
  if (Own != Wanted && !IsInverse &&
      !(IsExtreme && bpf::invert(bpf::swapOperands(Own)) == Wanted))
    return false;
  auto Exchange = [&](unsigned A, unsigned B) {
    Register Other = MI.getOperand(B).getReg();
    MI.getOperand(B).setReg(MI.getOperand(A).getReg());
    MI.getOperand(A).setReg(Other);
    MI.clearKillInfo();
  };
  if (IsSwapped)
    Exchange(LHS, RHS);
  if (IsInverse)
    Exchange(IfTaken, IfNotTaken);
  MI.getOperand(Jump).setImm(First.getOperand(Jump).getImm());
  return true;
}

/// Moves into \p Group the minima and maxima soon after \p Place that can share
/// the branch of \p First. They need nothing but what that compares.
static void gatherExtremes(MachineInstr &First, MachineInstr &Place,
                           SmallVectorImpl<MachineInstr *> &Group) {
  constexpr unsigned Lookahead = 16;
  MachineBasicBlock &MBB = *First.getParent();
  unsigned Passed = 0;
  for (MachineInstr &MI : make_early_inc_range(instructionsWithoutDebug(
           std::next(Place.getIterator()), MBB.instr_end()))) {
    if (MI.isCall() || Passed++ == Lookahead)
      return;
    if (MI.getOpcode() == BPF::SELECT && choosesExtreme(MI) &&
        adoptCondition(MI, First)) {
      MBB.insertAfter(Group.back(), MI.removeFromParent());
      Group.push_back(&MI);
    }
  }
}

/// \p First and the later selections that can share its branch. Instructions
/// between them go before the branch, so none may use their results.
static SmallVector<MachineInstr *> findGroup(MachineInstr &First) {
  SmallVector<MachineInstr *> Group;
  SmallDenseSet<Register> Results;
  for (MachineInstr &MI :
       make_range(First.getIterator(), First.getParent()->instr_end())) {
    if (MI.isDebugInstr())
      continue;
    // Minima and maxima can change over to a test that suits a later one too.
    if (adoptCondition(MI, First) ||
        (MI.getOpcode() == BPF::SELECT &&
         all_of(make_pointee_range(Group), choosesExtreme) &&
         all_of(Group, [&](MachineInstr *Earlier) {
           return adoptCondition(*Earlier, MI);
         }))) {
      Group.push_back(&MI);
      Results.insert(MI.getOperand(Result).getReg());
    } else if (MI.hasUnmodeledSideEffects() || MI.isCall() ||
               MI.isTerminator() || MI.usesCustomInsertionHook() ||
               any_of(MI.operands(), [&](const MachineOperand &MO) {
                 return MO.isReg() && (MO.getReg().isPhysical() ||
                                       Results.contains(MO.getReg()));
               })) {
      gatherExtremes(First, MI, Group);
      break;
    }
  }
  return Group;
}

MachineBasicBlock *bpf::expandSelects(MachineInstr &First) {
  MachineBasicBlock *Head = First.getParent();
  MachineFunction &MF = *Head->getParent();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  SmallVector<MachineInstr *> Group = findGroup(First);

  auto InsertBefore = std::next(Head->getIterator());
  auto AddBlock = [&] {
    MachineBasicBlock *MBB = MF.CreateMachineBasicBlock(Head->getBasicBlock());
    MF.insert(InsertBefore, MBB);
    return MBB;
  };
  // A constant costs the same before the jump, and then needs no arm.
  bool IsTakenConstant = all_of(Group, [&](MachineInstr *Select) {
    return all_of(ArrayRef({IfTaken, IfNotTaken}), [&](unsigned I) {
      const MachineInstr *Def =
          MF.getRegInfo().getVRegDef(Select->getOperand(I).getReg());
      return Def && Def->isMoveImmediate();
    });
  });
  MachineBasicBlock *NotTaken = AddBlock();
  MachineBasicBlock *Taken = IsTakenConstant ? Head : AddBlock();
  MachineBasicBlock *Join = AddBlock();
  Join->splice(Join->end(), Head, std::next(Group.back()->getIterator()),
               Head->end());
  Join->transferSuccessorsAndUpdatePHIs(Head);
  auto AfterPHIs = Join->begin();
  for (MachineInstr &MI : make_early_inc_range(
           make_range(MachineBasicBlock::iterator(First), Head->end())))
    if (MI.isDebugInstr())
      Join->insert(AfterPHIs, MI.removeFromParent());

  DebugLoc DL = First.getDebugLoc();
  SmallVector<MachineOperand, 3> Cond(drop_begin(First.operands(), Jump));
  TII.insertBranch(*Head, IsTakenConstant ? Join : Taken, nullptr, Cond, DL);
  TII.insertUnconditionalBranch(*NotTaken, Join, DL);
  for (MachineBasicBlock *Arm : {NotTaken, Taken}) {
    if (Arm != Head)
      Head->addSuccessor(Arm);
    Arm->addSuccessor(Join);
  }

  // A selection may use an earlier one, whose value in each arm is known.
  SmallDenseMap<Register, Register> InTaken, InNotTaken;
  AfterPHIs = Join->begin();
  for (MachineInstr *Select : Group) {
    Register Dst = Select->getOperand(Result).getReg();
    auto PHI = BuildMI(*Join, AfterPHIs, Select->getDebugLoc(),
                       TII.get(BPF::PHI), Dst);
    auto AddArm = [&](unsigned Operand, MachineBasicBlock *Arm, auto &Known) {
      Register Value = Select->getOperand(Operand).getReg();
      Value = Known.lookup_or(Value, Value);
      MF.getRegInfo().clearKillFlags(Value);
      PHI.addReg(Known[Dst] = Value).addMBB(Arm);
    };
    AddArm(IfTaken, Taken, InTaken);
    AddArm(IfNotTaken, NotTaken, InNotTaken);
    Select->eraseFromParent();
  }
  for (const MachineOperand &MO : Head->back().all_uses())
    MF.getRegInfo().clearKillFlags(MO.getReg());
  MF.getProperties().resetNoPHIs();
  return Join;
}
