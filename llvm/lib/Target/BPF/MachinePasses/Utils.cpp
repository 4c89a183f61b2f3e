//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Small steps that several machine passes take.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Utils.h"

using namespace llvm;

void bpf::replaceWithRegister(MachineInstr &MI, Register Replacement) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  Register Old = MI.getOperand(0).getReg();
  MI.eraseFromParent();
  MRI.replaceRegWith(Old, Replacement);
}

void bpf::eraseIfUnused(Register Reg, MachineRegisterInfo &MRI) {
  if (!MRI.use_nodbg_empty(Reg))
    return;
  MRI.markUsesInDebugValueAsUndef(Reg);
  if (MachineInstr *Def = MRI.getVRegDef(Reg))
    Def->eraseFromParent();
}

void bpf::eraseDefinition(MachineInstr &MI) {
  Register Result = MI.getOperand(0).getReg();
  for (MachineInstr *Next = MI.getNextNode();
       Next && !Next->definesRegister(Result, nullptr) && !Next->isCall();
       Next = Next->getNextNode())
    if (Next->isDebugValue())
      for (MachineOperand &MO : Next->debug_operands())
        if (MO.isReg() && MO.getReg() == Result) {
          if (std::optional<int64_t> Constant = getMovedConstant(MI))
            MO.ChangeToImmediate(*Constant);
          else
            MO.setReg(MI.isMoveReg() ? MI.getOperand(1).getReg() : Register());
        }
  MI.eraseFromParent();
}

MachineInstr &bpf::rematerialize(const MachineInstr &Def,
                                 MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator Place) {
  MachineFunction &MF = *MBB.getParent();
  MachineInstr &Copy = *MBB.insert(Place, MF.CloneMachineInstr(&Def));
  Copy.getOperand(0).setReg(
      MF.getRegInfo().cloneVirtualRegister(Def.getOperand(0).getReg()));
  return Copy;
}

const Value *bpf::getAccessedPointer(const MachineInstr &MI) {
  // Accesses are merged only if they are of one kind, so the first speaks for
  // all.
  return MI.memoperands_empty() ? nullptr
                                : MI.memoperands().front()->getValue();
}

bool bpf::buildsConstant(const MachineInstr &MI) {
  // A relocated value must stay behind the test that guards it.
  return (MI.isMoveImmediate() || MI.getOpcode() == BPF::FRAME_ADDRESS) &&
         MI.getOperand(0).getReg().isVirtual() && !carriesRelocation(MI) &&
         (MI.getOperand(1).isImm() || MI.getOperand(1).isGlobal() ||
          MI.getOperand(1).isFI());
}

/// Switch lowering may list a predecessor twice.
static void dropRepeatedInputs(MachineInstr &PHI) {
  SmallPtrSet<const MachineBasicBlock *, 8> Seen;
  for (unsigned I = PHI.getNumOperands() - 1; I != 0; I -= 2)
    if (!Seen.insert(PHI.getOperand(I).getMBB()).second) {
      PHI.removeOperand(I);
      PHI.removeOperand(I - 1);
    }
}

bool bpf::foldCopies(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      // Any pass that follows may lengthen a live range.
      MI.clearKillInfo();
      if (MI.isPHI())
        dropRepeatedInputs(MI);
      if (!MI.isFullCopy())
        continue;
      Register Dst = MI.getOperand(0).getReg(), Src = MI.getOperand(1).getReg();
      if (Dst.isVirtual() && Src.isVirtual() && MRI.hasOneDef(Dst) &&
          MRI.hasOneDef(Src) && MRI.getRegClass(Dst) == MRI.getRegClass(Src)) {
        replaceWithRegister(MI, Src);
        Changed = true;
      }
    }
  return Changed;
}

MachineInstr *bpf::getDefinition(const MachineOperand &MO) {
  if (!MO.isReg() || !MO.getReg().isVirtual())
    return nullptr;
  return MO.getParent()->getMF()->getRegInfo().getUniqueVRegDef(MO.getReg());
}
