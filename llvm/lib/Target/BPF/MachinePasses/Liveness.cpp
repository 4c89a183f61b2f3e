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

static RegSet getClobbers(const MachineOperand &Mask) {
  return ~Mask.getRegMask()[0] >> BPF::R0 &
         maskTrailingOnes<RegSet>(NumAllocatable);
}

RegSet bpf::getWrites(const MachineInstr &MI) {
  RegSet Writes = 0;
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isReg() && MO.isDef())
      Writes |= toRegSet(MO.getReg());
    else if (MO.isRegMask())
      Writes |= getClobbers(MO);
  }
  return Writes;
}

RegSet bpf::getBoundedAlone(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (!Facts.isComparison() ||
      kernelHas(Capability::LinkedCopies, getSubtarget(*MI.getMF()).getCPU()))
    return 0;
  // Every kernel passes on the outcome of a null check.
  return testsZero(MI) ? 0 : getReads(MI);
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

namespace {
/// What a block does to the registers.
struct Effect {
  /// Before it writes them.
  RegSet Read = 0;
  /// On every way out.
  RegSet Written = 0;
  /// Those that it leaves with a value, and those that a call leaves without.
  RegSet Defined = 0, Clobbered = 0;
  /// Assembly may jump out of the middle of its block.
  bool MayHaveLeft = false;

  void append(const MachineInstr &MI);
};
} // namespace

void Effect::append(const MachineInstr &MI) {
  RegSet Defs = 0, Clobbers = 0;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      Clobbers |= getClobbers(MO);
    else if (MO.isReg() && MO.isDef())
      Defs |= toRegSet(MO.getReg());
    else if (MO.isReg() && !MO.isUndef())
      Read |= toRegSet(MO.getReg()) & ~(Defined | Clobbered);
  Defined |= Defs;
  if (MayHaveLeft)
    return;
  Written |= Defs | Clobbers;
  Clobbered = (Clobbered | Clobbers) & ~Defs;
  MayHaveLeft = MI.getOpcode() == TargetOpcode::INLINEASM_BR;
}

/// For each block, the registers that are live at its start.
static SmallVector<RegSet> findLive(const MachineFunction &MF,
                                    ArrayRef<Effect> Effects) {
  SmallVector<RegSet> Live(map_range(Effects, std::mem_fn(&Effect::Read)));
  SmallVector<const MachineBasicBlock *> Worklist(make_pointer_range(MF));
  while (!Worklist.empty()) {
    const MachineBasicBlock &MBB = *Worklist.pop_back_val();
    for (const MachineBasicBlock *Pred : MBB.predecessors()) {
      RegSet &In = Live[Pred->getNumber()];
      if (RegSet More = Live[MBB.getNumber()] &
                        ~Effects[Pred->getNumber()].Written & ~In) {
        In |= More;
        Worklist.push_back(Pred);
      }
    }
  }
  return Live;
}

Liveness::Liveness(MachineFunction &MF, bool CountsExits) {
  SmallVector<Effect> Effects(MF.getNumBlockIDs());
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!MI.isDebugInstr() && (CountsExits || !MI.isReturn()))
        Effects[MBB.getNumber()].append(MI);
  LiveIn = findLive(MF, Effects);
}

RegSet Liveness::out(const MachineBasicBlock &MBB) const {
  RegSet Out = 0;
  for (const MachineBasicBlock *Succ : MBB.successors())
    Out |= in(*Succ);
  return Out;
}

static RegSet getRecorded(const MachineBasicBlock &MBB) {
  RegSet Regs = 0;
  for (const auto &Entry : MBB.liveins())
    Regs |= toRegSet(Entry.PhysReg);
  return Regs;
}

/// Takes out of \p Live what some path does not define. That is nothing, unless
/// a pass has made a mistake.
static void removeUndefined(const MachineFunction &MF, ArrayRef<Effect> Effects,
                            MutableArrayRef<RegSet> Live) {
  Live[MF.front().getNumber()] &= getRecorded(MF.front());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const MachineBasicBlock &MBB : MF) {
      const Effect &E = Effects[MBB.getNumber()];
      RegSet Out = (Live[MBB.getNumber()] | E.Defined) & ~E.Clobbered;
      for (const MachineBasicBlock *Succ : MBB.successors()) {
        Changed |= (Live[Succ->getNumber()] & ~Out) != 0;
        Live[Succ->getNumber()] &= Out;
      }
    }
}

void bpf::recordLiveness(MachineFunction &MF) {
  if (!MF.getRegInfo().tracksLiveness())
    return;
  SmallVector<Effect> Effects(MF.getNumBlockIDs());
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (MI.isDebugInstr())
        continue;
      Effects[MBB.getNumber()].append(MI);
      for (MachineOperand &MO : MI.operands())
        if (MO.isReg())
          MO.isDef() ? MO.setIsDead(false) : MO.setIsKill(false);
    }
  SmallVector<RegSet> Live = findLive(MF, Effects);
  removeUndefined(MF, Effects, Live);
  // The entry's list says which arguments there are.
  for (MachineBasicBlock &MBB : drop_begin(MF)) {
    MBB.clearLiveIns();
    for (RegSet In = Live[MBB.getNumber()]; In; In &= In - 1)
      MBB.addLiveIn(getRegister(countr_zero(In)));
  }
}
