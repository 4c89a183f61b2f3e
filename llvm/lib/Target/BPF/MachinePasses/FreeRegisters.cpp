//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How many registers are to spare at each instruction.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/FreeRegisters.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

/// For each block, the virtual registers that are live at its end.
static SmallVector<SmallVector<Register, 8>, 0>
findLiveOuts(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<SmallVector<Register, 8>, 0> LiveOuts(MF.getNumBlockIDs());
  SmallVector<const MachineBasicBlock *> Worklist;
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(Index);
    const MachineInstr *Def = MRI.getUniqueVRegDef(Reg);
    if (!Def)
      continue;
    for (const MachineOperand &Use : MRI.use_nodbg_operands(Reg)) {
      const MachineInstr &MI = *Use.getParent();
      if (MI.isPHI())
        Worklist.push_back(MI.getOperand(Use.getOperandNo() + 1).getMBB());
      else if (MI.getParent() != Def->getParent())
        append_range(Worklist, MI.getParent()->predecessors());
    }
    while (!Worklist.empty()) {
      const MachineBasicBlock *MBB = Worklist.pop_back_val();
      SmallVector<Register, 8> &Live = LiveOuts[MBB->getNumber()];
      if (!Live.empty() && Live.back() == Reg)
        continue;
      Live.push_back(Reg);
      if (MBB != Def->getParent())
        append_range(Worklist, MBB->predecessors());
    }
  }
  return LiveOuts;
}

/// Steps \p Live backwards over \p MI, telling \p OnChange of each difference.
template <typename Callback>
static void stepBack(SmallDenseSet<Register, 32> &Live, const MachineInstr &MI,
                     Callback OnChange) {
  for (const MachineOperand &Def : MI.all_defs())
    if (Live.erase(Def.getReg()))
      OnChange(Def.getReg(), -1);
  if (!MI.isPHI() && !MI.isDebugInstr())
    for (const MachineOperand &Use : MI.all_uses())
      if (Use.getReg().isVirtual() && Live.insert(Use.getReg()).second)
        OnChange(Use.getReg(), 1);
}

static bool clobbersScratch(const MachineInstr &MI) {
  return MI.isCall() || InstrFacts(MI).isPacketLoad();
}

void FreeRegisters::count(const MachineBasicBlock &MBB,
                          ArrayRef<Register> LiveOut,
                          const DenseSet<Register> &CrossCalls) {
  constexpr int NumSaved = 4;
  unsigned Begin = Points.size();
  for (const MachineInstr &MI : MBB)
    if (!MI.isDebugInstr()) {
      PointOf[&MI] = Points.size();
      Points.emplace_back();
    }
  unsigned Index = Points.size();
  Extents[MBB.getNumber()] = {Begin, Index};

  SmallDenseSet<Register, 32> Live(from_range, LiveOut);
  int Saved =
      count_if(LiveOut, [&](Register Reg) { return CrossCalls.contains(Reg); });
  RegSet Fixed = 0;
  for (const MachineInstr &MI : reverse(MBB)) {
    if (MI.isDebugInstr())
      continue;
    size_t After = Live.size() + popcount(Fixed | getWrites(MI));
    int SavedAfter = Saved;
    stepBack(Live, MI, [&](Register Reg, int By) {
      Saved += CrossCalls.contains(Reg) ? By : 0;
    });
    Fixed = getLiveBefore(MI, Fixed);
    size_t Before = Live.size() + popcount(Fixed);
    Points[--Index] = {int(NumAllocatable) - int(std::max(Before, After)),
                       NumSaved - std::max(Saved, SavedAfter),
                       clobbersScratch(MI)};
  }
}

FreeRegisters::FreeRegisters(MachineFunction &MF)
    : Extents(MF.getNumBlockIDs()) {
  auto LiveOuts = findLiveOuts(MF);
  DenseSet<Register> CrossCalls;
  for (const MachineBasicBlock &MBB : MF) {
    if (none_of(MBB, clobbersScratch))
      continue;
    SmallDenseSet<Register, 32> Live(from_range, LiveOuts[MBB.getNumber()]);
    for (const MachineInstr &MI : reverse(MBB)) {
      if (clobbersScratch(MI))
        CrossCalls.insert_range(Live);
      stepBack(Live, MI, [](Register, int) {});
    }
  }
  for (const MachineBasicBlock &MBB : MF)
    count(MBB, LiveOuts[MBB.getNumber()], CrossCalls);
}

int FreeRegisters::getShortage() const {
  int Shortage = 0;
  for (const Point &P : Points)
    Shortage = std::max({Shortage, -P.Spare, -P.SpareSaved});
  return Shortage;
}

void FreeRegisters::adjust(const Reservation &R, int By) {
  for (unsigned Index : R.Points) {
    Points[Index].Spare += By;
    Points[Index].SpareSaved += R.CrossesCall ? By : 0;
  }
}

bool FreeRegisters::reserve(Reservation &R, const MachineInstr &Def,
                            ArrayRef<const MachineInstr *> Uses) {
  // Bounds the time that an attempt takes.
  constexpr size_t LongestStretch = 500;
  unsigned DefPoint = PointOf.lookup(&Def);
  Reservation More;
  SmallPtrSet<const MachineBasicBlock *, 16> Entered;
  SmallVector<std::pair<const MachineBasicBlock *, unsigned>> Worklist;
  for (const MachineInstr *Use : Uses)
    Worklist.emplace_back(Use->getParent(), PointOf.lookup(Use));

  More.CrossesCall = R.CrossesCall;
  while (!Worklist.empty()) {
    auto [MBB, Index] = Worklist.pop_back_val();
    bool HasDef = MBB == Def.getParent();
    unsigned Stop = HasDef ? DefPoint : Extents[MBB->getNumber()].first;
    for (; Index > Stop && !R.Points.contains(Index - 1) &&
           More.Points.insert(Index - 1).second;
         --Index) {
      if (Points[Index - 1].Spare <= 0 || More.Points.size() > LongestStretch)
        return false;
      More.CrossesCall |= Points[Index - 1].IsCall;
    }
    if (Index != Stop || HasDef)
      continue;
    if (MBB->pred_size() > LongestStretch)
      return false;
    for (const MachineBasicBlock *Pred : MBB->predecessors())
      if (Entered.insert(Pred).second)
        Worklist.emplace_back(Pred, Extents[Pred->getNumber()].second);
  }

  auto HasSaved = [&](unsigned Index) { return Points[Index].SpareSaved > 0; };
  if (More.CrossesCall && !all_of(More.Points, HasSaved))
    return false;
  if (More.CrossesCall && !R.CrossesCall) {
    if (!all_of(R.Points, HasSaved))
      return false;
    adjust(R, 1);
    R.CrossesCall = true;
    adjust(R, -1);
  }
  adjust(More, -1);
  R.Points.insert_range(More.Points);
  return true;
}

void FreeRegisters::release(Reservation &R) {
  adjust(R, 1);
  R = {};
}

void FreeRegisters::withholdSavedRegisters() {
  for (Point &P : Points)
    P.SpareSaved = 0;
}
