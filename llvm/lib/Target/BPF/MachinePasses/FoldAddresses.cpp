//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection sees one block at a time. This folds the address of a
// stack object or of a field into accesses in other blocks, and joins the
// halves of an offset that is added in two steps.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-fold-addresses"
ALWAYS_ENABLED_STATISTIC(NumFolded, "Stack addresses folded");
ALWAYS_ENABLED_STATISTIC(NumFields, "Offsets of fields folded");
ALWAYS_ENABLED_STATISTIC(NumJoined, "Additions joined");

static bool addsOffset(const MachineInstr *MI) {
  return MI && MI->getOpcode() == BPF::ADD_ri && MI->getOperand(2).isImm() &&
         isInt<16>(MI->getOperand(2).getImm());
}

static void joinSteps(MachineInstr &Second) {
  MachineRegisterInfo &MRI = Second.getMF()->getRegInfo();
  MachineInstr *First = getDefinition(Second.getOperand(1));
  Register Halfway = Second.getOperand(1).getReg();
  if (!addsOffset(First) || !MRI.hasOneNonDBGUse(Halfway) ||
      !getDefinition(First->getOperand(1)))
    return;
  noteRewrite(NumJoined, Second);
  Second.getOperand(1).setReg(First->getOperand(1).getReg());
  MRI.clearKillFlags(First->getOperand(1).getReg());
  Second.getOperand(2).setImm(First->getOperand(2).getImm() +
                              Second.getOperand(2).getImm());
  eraseIfUnused(Halfway, MRI);
}

/// The optimizer hoists the addresses of fields out of loops, and each would
/// take a register or a spill beside the one that they are made from.
static void foldField(MachineInstr &Access, PointerKinds &Kinds) {
  MachineRegisterInfo &MRI = Access.getMF()->getRegInfo();
  const MachineInstr *Sum = getDefinition(getBase(Access));
  if (!addsOffset(Sum) || !getDefinition(Sum->getOperand(1)))
    return;
  Register Field = getBase(Access).getReg(),
           Whole = Sum->getOperand(1).getReg();
  int64_t Offset =
      getDisplacement(Access).getImm() + Sum->getOperand(2).getImm();
  if (!isInt<16>(Offset) || MRI.hasOneNonDBGUse(Whole) ||
      !is_contained({PointerKind::MapValue, PointerKind::Memory},
                    Kinds.getKind(getAccessedPointer(Access))))
    return;
  noteRewrite(NumFields, Access);
  getBase(Access).setReg(Whole);
  MRI.clearKillFlags(Whole);
  getDisplacement(Access).setImm(Offset);
  eraseIfUnused(Field, MRI);
}

/// The same for a field that is passed to one call, where the block has the
/// address of the whole anyway.
static void sinkField(MachineInstr &Copy) {
  MachineRegisterInfo &MRI = Copy.getMF()->getRegInfo();
  MachineInstr *Sum = getDefinition(Copy.getOperand(1));
  if (!Copy.getOperand(0).getReg().isPhysical() || !addsOffset(Sum) ||
      Sum->getParent() == Copy.getParent() ||
      !getDefinition(Sum->getOperand(1)) ||
      !MRI.hasOneNonDBGUse(Copy.getOperand(1).getReg()))
    return;
  Register Whole = Sum->getOperand(1).getReg();
  if (none_of(MRI.use_nodbg_instructions(Whole), [&](const MachineInstr &User) {
        return User.getParent() == Copy.getParent() && !User.isPHI();
      }))
    return;
  noteRewrite(NumFields, *Sum);
  MRI.markUsesInDebugValueAsUndef(Sum->getOperand(0).getReg());
  MRI.clearKillFlags(Whole);
  Sum->moveBefore(&Copy);
  Sum->setDebugLoc(Copy.getDebugLoc());
}

bool bpf::foldAddresses(MachineFunction &MF) {
  PointerKinds Kinds;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (addsOffset(&MI))
        joinSteps(MI);
      if (!InstrFacts(MI).accessesMemory() || !getDisplacement(MI).isImm())
        continue;
      foldField(MI, Kinds);
      const MachineInstr *Address = getDefinition(getBase(MI));
      if (!Address || Address->getOpcode() != BPF::FRAME_ADDRESS)
        continue;
      int64_t Offset =
          getDisplacement(MI).getImm() + getDisplacement(*Address).getImm();
      if (!isUInt<15>(Offset))
        continue;
      noteRewrite(NumFolded, MI);
      getBase(MI).ChangeToFrameIndex(getBase(*Address).getIndex());
      getDisplacement(MI).setImm(Offset);
    }
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.isCopy())
        sinkField(MI);
  return true;
}
