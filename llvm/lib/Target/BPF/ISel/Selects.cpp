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
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace {
enum SelectOperand { Result, IfTaken, IfNotTaken, Jump, LHS, RHS };
} // namespace

static bool selectsOnSameCondition(const MachineInstr &MI,
                                   const MachineInstr &First) {
  return MI.getOpcode() == BPF::SELECT &&
         all_of(ArrayRef({Jump, LHS, RHS}), [&](unsigned I) {
           return MI.getOperand(I).isIdenticalTo(First.getOperand(I));
         });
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
    if (selectsOnSameCondition(MI, First)) {
      Group.push_back(&MI);
      Results.insert(MI.getOperand(Result).getReg());
    } else if (MI.hasUnmodeledSideEffects() || MI.mayLoadOrStore() ||
               MI.isCall() || MI.isTerminator() ||
               MI.usesCustomInsertionHook() ||
               any_of(MI.operands(), [&](const MachineOperand &MO) {
                 return MO.isReg() && (MO.getReg().isPhysical() ||
                                       Results.contains(MO.getReg()));
               })) {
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
