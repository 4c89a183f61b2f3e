//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Liveness of r0-r9 after allocation.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Liveness.h"
#include "Kernel/Capabilities.h"
#include "MachinePasses/Utils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::bpf;

static_assert(BPF::R11 - BPF::R0 == 11 && BPF::W11 - BPF::W0 == 11 &&
              BPF::R11 < BPF::W0 && BPF::R11 < 32);

unsigned bpf::getRegNumber(Register Reg) {
  return Reg - (Reg >= BPF::W0 ? BPF::W0 : BPF::R0);
}

Register bpf::getRegister(unsigned Number) { return BPF::R0 + Number; }

RegSet bpf::toRegSet(Register Reg) {
  return Reg.isPhysical() && getRegNumber(Reg) < NumAllocatable
             ? 1U << getRegNumber(Reg)
             : 0;
}

RegSet bpf::getReads(const MachineInstr &MI) {
  RegSet Reads = 0;
  if (!MI.isDebugInstr())
    for (const MachineOperand &MO : MI.all_uses())
      if (!MO.isUndef())
        Reads |= toRegSet(MO.getReg());
  return Reads;
}

RegSet bpf::getWrites(const MachineInstr &MI) {
  RegSet Writes = 0;
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isReg() && MO.isDef())
      Writes |= toRegSet(MO.getReg());
    else if (MO.isRegMask())
      Writes |= ~MO.getRegMask()[0] >> BPF::R0 &
                maskTrailingOnes<RegSet>(NumAllocatable);
  }
  return Writes;
}

RegSet bpf::getBoundedAlone(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (!Facts.isComparison() ||
      kernelHas(Capability::LinkedCopies, getSubtarget(*MI.getMF()).getCPU()))
    return 0;
  // Every kernel passes on the outcome of a null check.
  bool TestsZero =
      is_contained({Condition::EQ, Condition::NE}, Facts.condition()) &&
      Facts.hasImmediate() && MI.getOperand(1).getImm() == 0;
  return TestsZero ? 0 : getReads(MI);
}

static RegSet findLiveOut(const MachineBasicBlock &MBB, RegSet Regs,
                          int &Budget) {
  RegSet Live = 0;
  for (const MachineBasicBlock *Succ : MBB.successors()) {
    RegSet Open = Regs & ~Live;
    for (auto MI = Succ->begin(); Open && MI != Succ->end(); ++MI) {
      if (MI->isDebugInstr())
        continue;
      if (--Budget < 0 || MI->getOpcode() == TargetOpcode::INLINEASM_BR)
        return Live | Regs;
      Live |= Open & getReads(*MI);
      Open &= ~(Live | getWrites(*MI));
    }
    if (Open)
      Live |= findLiveOut(*Succ, Open, Budget);
  }
  return Live;
}

RegSet bpf::findLiveOut(const MachineBasicBlock &MBB, RegSet Regs) {
  int Budget = 200;
  return ::findLiveOut(MBB, Regs, Budget);
}

Liveness::Liveness(MachineFunction &MF, bool CountsExits)
    : LiveIn(MF.getNumBlockIDs()) {
  SmallVector<RegSet> Written(LiveIn.size());
  SmallVector<const MachineBasicBlock *> Worklist;
  for (const MachineBasicBlock &MBB : MF) {
    RegSet &In = LiveIn[MBB.getNumber()];
    for (const MachineInstr &MI : reverse(MBB)) {
      if (MI.isDebugInstr() || (!CountsExits && MI.isReturn()))
        continue;
      // Assembly may jump out of the middle of its block.
      if (MI.getOpcode() == TargetOpcode::INLINEASM_BR)
        Written[MBB.getNumber()] = 0;
      RegSet Writes = getWrites(MI);
      In = (In & ~Writes) | getReads(MI);
      Written[MBB.getNumber()] |= Writes;
    }
    Worklist.push_back(&MBB);
  }
  while (!Worklist.empty()) {
    const MachineBasicBlock &MBB = *Worklist.pop_back_val();
    for (const MachineBasicBlock *Pred : MBB.predecessors()) {
      RegSet &In = LiveIn[Pred->getNumber()];
      if (RegSet More = in(MBB) & ~Written[Pred->getNumber()] & ~In) {
        In |= More;
        Worklist.push_back(Pred);
      }
    }
  }
}

RegSet Liveness::out(const MachineBasicBlock &MBB) const {
  RegSet Out = 0;
  for (const MachineBasicBlock *Succ : MBB.successors())
    Out |= in(*Succ);
  return Out;
}

void bpf::dropLivenessRecords(MachineFunction &MF) {
  if (!MF.getRegInfo().tracksLiveness())
    return;
  MF.getRegInfo().invalidateLiveness();
  for (MachineBasicBlock &MBB : MF) {
    MBB.clearLiveIns();
    for (MachineInstr &MI : MBB)
      MI.clearKillInfo();
  }
}
