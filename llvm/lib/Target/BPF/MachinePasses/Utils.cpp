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
#include "Kernel/Symbols.h"
#include "MachinePasses/Liveness.h"

using namespace llvm;
using namespace llvm::bpf;

void bpf::replaceWithRegister(MachineInstr &MI, Register Replacement) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  Register Old = MI.getOperand(0).getReg();
  assert(Old.isVirtual() && Replacement.isVirtual() && "not in SSA form");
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

/// The debug operands that \p Def reaches, within a bounded distance.
static SmallVector<MachineOperand *> findDebugUses(MachineInstr &Def) {
  Register Result = Def.getOperand(0).getReg();
  SmallVector<MachineOperand *> Uses;
  SmallPtrSet<MachineBasicBlock *, 8> Entered;
  SmallVector<std::pair<MachineBasicBlock *, MachineBasicBlock::iterator>>
      Pending{{Def.getParent(), std::next(Def.getIterator())}};
  for (int Budget = 300; Budget > 0 && !Pending.empty();) {
    auto [MBB, It] = Pending.pop_back_val();
    for (; It != MBB->end() && !(getWrites(*It) & toRegSet(Result)) && Budget--;
         ++It)
      if (It->isDebugValue())
        append_range(Uses,
                     make_pointer_range(It->getDebugOperandsForReg(Result)));
    if (It == MBB->end())
      for (MachineBasicBlock *Succ : MBB->successors())
        if (Entered.insert(Succ).second)
          Pending.emplace_back(Succ, Succ->begin());
  }
  return Uses;
}

void bpf::eraseDefinition(MachineInstr &MI) {
  std::optional<int64_t> Constant = getMovedConstant(MI);
  if (MI.getMF()->getFunction().getSubprogram())
    for (MachineOperand *Use : findDebugUses(MI)) {
      MachineInstr &User = *Use->getParent();
      if (Constant && User.getParent() == MI.getParent())
        Use->ChangeToImmediate(*Constant);
      else if (MI.isMoveReg() && User.getParent() == MI.getParent() &&
               User.getPrevNode() &&
               prev_nodbg(User.getIterator(),
                          User.getParent()->instr_begin()) == MI.getIterator())
        Use->setReg(MI.getOperand(1).getReg());
      else
        Use->setReg(Register());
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

bool bpf::testsZero(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return Facts.isComparison() &&
         is_contained({Condition::EQ, Condition::NE}, Facts.condition()) &&
         MI.getOperand(1).isImm() && MI.getOperand(1).getImm() == 0;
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

bool bpf::mayBePoisoned(const MachineInstr &MI) {
  return any_of(MI.operands(), [](const MachineOperand &MO) {
    return MO.isGlobal() && isOptional(*MO.getGlobal());
  });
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

const MachineOperand *bpf::getExtendedByShifts(const MachineInstr *Down,
                                               unsigned Opcode) {
  auto ShiftsByHalf = [](const MachineInstr *MI, unsigned Shift) {
    return MI && MI->getOpcode() == Shift && MI->getOperand(2).isImm() &&
           MI->getOperand(2).getImm() == 32;
  };
  const MachineInstr *Up =
      ShiftsByHalf(Down, Opcode) ? getDefinition(Down->getOperand(1)) : nullptr;
  return ShiftsByHalf(Up, BPF::LSH_ri) ? &Up->getOperand(1) : nullptr;
}

CallArguments::CallArguments(const MachineInstr &Call) {
  RegSet Wanted = getReads(Call);
  for (const MachineInstr *MI = Call.getPrevNode(); MI && Wanted;
       MI = MI->getPrevNode()) {
    if (MI->isCopy() && (getWrites(*MI) & Wanted))
      if (unsigned Index = getRegNumber(MI->getOperand(0).getReg()) - 1;
          Index < Copies.size())
        Copies[Index] = MI;
    Wanted &= ~getWrites(*MI);
  }
}

const MachineInstr *CallArguments::getSource(size_t Index) const {
  return Index < Copies.size() && Copies[Index]
             ? getDefinition(Copies[Index]->getOperand(1))
             : nullptr;
}

IntEqClasses bpf::findVariables(const MachineFunction &MF) {
  IntEqClasses Variables(MF.getRegInfo().getNumVirtRegs());
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &Phi : MBB.phis())
      for (const MachineOperand &Use : Phi.all_uses())
        if (const MachineInstr *Def = getDefinition(Use);
            !Def || !buildsConstant(*Def))
          Variables.join(Phi.getOperand(0).getReg().virtRegIndex(),
                         Use.getReg().virtRegIndex());
  Variables.compress();
  return Variables;
}
