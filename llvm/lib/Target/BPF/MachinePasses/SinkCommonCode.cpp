//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Blocks that end in the same operations before they join share one copy of
// them, with PHIs for the operands that differ. Inlined error paths are the
// usual case. Unlike merging after allocation, this does not depend on the
// copies getting the same registers; unlike LLVM's sinking in IR, it takes any
// subset of the predecessors, and sees that stack slots are shared.
//
// Runs on SSA form, after stack colouring.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/MergeRules.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-sink-common-code"
ALWAYS_ENABLED_STATISTIC(NumSunk, "Operations shared");

namespace {
using Blocks = SmallVector<MachineBasicBlock *, 4>;
/// Corresponding instructions, or registers, one from each block.
using Row = SmallVector<MachineInstr *, 4>;
using Registers = SmallVector<Register, 4>;

/// One attempt to share the tails of some predecessors of a block.
class Sinker {
public:
  Sinker(MachineBasicBlock &Join, ArrayRef<MachineBasicBlock *> Group,
         PointerKinds &Kinds);

  /// Finds the most profitable tail, and returns the slots that it saves.
  int plan();
  /// Returns the block that holds the shared tail.
  MachineBasicBlock *apply();

private:
  bool take(const Row &Instrs);
  bool operandsAgree(const Row &Instrs, unsigned Index);
  bool areEqual(const Registers &Regs) const;
  void need(const Registers &Regs);
  int getCostOfPHI(const Registers &Regs) const;
  Register provide(const Registers &Regs, MachineBasicBlock &Shared);

  MachineBasicBlock &Join;
  ArrayRef<MachineBasicBlock *> Group;
  PointerKinds &Kinds;
  MachineRegisterInfo &MRI;

  SmallVector<std::pair<MachineInstr *, Registers>> JoinInputs;
  /// From the last instruction backwards.
  SmallVector<Row, 0> Rows;
  /// The values that the shared tail takes from above, and how often.
  std::map<Registers, unsigned> Needed;
  std::map<Registers, Register> Provided;
  int Saving = 0;
};
} // namespace

/// Constants count as operands of their users, wherever they stand.
static MachineInstr *getPreviousOperation(MachineInstr &MI) {
  MachineInstr *Previous = MI.getPrevNode();
  while (Previous && (Previous->isDebugInstr() || buildsConstant(*Previous)))
    Previous = Previous->getPrevNode();
  return Previous;
}

static Registers getColumn(const Row &Instrs, unsigned Index) {
  return map_to_vector<4>(
      Instrs, [&](MachineInstr *MI) { return MI->getOperand(Index).getReg(); });
}

Sinker::Sinker(MachineBasicBlock &Join, ArrayRef<MachineBasicBlock *> Group,
               PointerKinds &Kinds)
    : Join(Join), Group(Group), Kinds(Kinds),
      MRI(Join.getParent()->getRegInfo()) {
  for (MachineInstr &PHI : Join.phis()) {
    SmallDenseMap<MachineBasicBlock *, Register, 8> Inputs;
    for (unsigned I = 1; I != PHI.getNumOperands(); I += 2)
      Inputs[PHI.getOperand(I + 1).getMBB()] = PHI.getOperand(I).getReg();
    JoinInputs.emplace_back(
        &PHI, map_to_vector<4>(
                  Group, [&](MachineBasicBlock *MBB) { return Inputs[MBB]; }));
    ++Needed[JoinInputs.back().second];
  }
}

bool Sinker::areEqual(const Registers &Regs) const {
  return all_of(
      Regs, [&](Register Reg) { return holdTheSame(Regs.front(), Reg, MRI); });
}

/// A value made in its block for this use alone needs no copy.
int Sinker::getCostOfPHI(const Registers &Regs) const {
  return count_if(zip(Regs, Group), [&](auto Input) {
    const MachineInstr *Def = MRI.getVRegDef(std::get<0>(Input));
    return !Def ||
           !(buildsConstant(*Def) || (Def->getParent() == std::get<1>(Input) &&
                                      MRI.hasOneNonDBGUse(std::get<0>(Input))));
  });
}

void Sinker::need(const Registers &Regs) {
  if (!areEqual(Regs)) {
    if (Needed[Regs]++ == 0)
      Saving -= getCostOfPHI(Regs);
  } else if (const MachineInstr *Def = MRI.getVRegDef(Regs.front());
             Def && buildsConstant(*Def)) {
    Saving += (Def->getDesc().getSize() / SlotSize - Def->isAsCheapAsAMove()) *
              (Group.size() - 1);
  }
}

bool Sinker::operandsAgree(const Row &Instrs, unsigned Index) {
  const MachineOperand &MO = Instrs.front()->getOperand(Index);
  if (!all_of(Instrs, [&](MachineInstr *MI) {
        return areInterchangeable(MO, MI->getOperand(Index));
      }))
    return false;
  if (!isVirtual(MO) || !MO.isDef())
    return true;
  // Each result must be used only where its twins are.
  Registers Regs = getColumn(Instrs, Index);
  auto Uses = Needed.find(Regs);
  return all_of(Regs, [&](Register Reg) {
    return hasNItems(MRI.use_nodbg_operands(Reg),
                     Uses == Needed.end() ? 0 : Uses->second);
  });
}

bool Sinker::take(const Row &Instrs) {
  const MachineInstr *First = Instrs.front();
  if (!First || !all_of(Instrs, [&](MachineInstr *MI) {
        return MI && MI->getOpcode() == First->getOpcode() &&
               MI->getNumOperands() == First->getNumOperands();
      }))
    return false;
  if (!all_of(seq(First->getNumOperands()),
              [&](unsigned I) { return operandsAgree(Instrs, I); }))
    return false;
  if (!all_of(drop_begin(Instrs), [&](MachineInstr *MI) {
        return canStandFor(*First, *MI, Kinds);
      }))
    return false;

  for (auto [Index, MO] : enumerate(First->operands())) {
    if (!isVirtual(MO))
      continue;
    Registers Regs = getColumn(Instrs, Index);
    if (MO.isDef())
      Needed.erase(Regs);
    else
      need(Regs);
  }
  if (!First->isCopy())
    Saving += getSubtarget(*First->getMF())
                  .getInstrInfo()
                  ->getInstSizeInBytes(*First) /
              SlotSize * (Group.size() - 1);
  Rows.push_back(Instrs);
  return true;
}

int Sinker::plan() {
  constexpr size_t LongestTail = 1000;
  // A value that waits in a PHI while the tail makes a call needs one of the
  // four saved registers.
  constexpr size_t MostPHIsOverCall = 2;
  // All PHIs are live at once, so more than this would be spilled.
  constexpr size_t MostPHIs = 6;
  size_t BestLength = 0;
  int BestSaving = 0;
  RegSet Fixed = 0;
  Row Instrs = map_to_vector<4>(Group, [](MachineBasicBlock *MBB) {
    return &*MBB->getFirstTerminator();
  });
  size_t AtJoin = Needed.size();
  while (Rows.size() != LongestTail) {
    for (MachineInstr *&MI : Instrs)
      MI = getPreviousOperation(*MI);
    if (!take(Instrs))
      break;
    const MachineInstr &MI = *Instrs.front();
    size_t Waiting = Needed.size() - std::min(Needed.size(), AtJoin);
    if (Waiting > MostPHIs)
      break;
    if (MI.isCall()) {
      if (Waiting > MostPHIsOverCall)
        break;
      Saving -= Waiting;
    }
    Fixed = getLiveBefore(MI, Fixed);
    if (!Fixed && Saving > BestSaving)
      std::tie(BestLength, BestSaving) = std::pair(Rows.size(), Saving);
  }
  Rows.truncate(BestLength);
  return BestSaving;
}

/// The register that holds, in \p Shared, whichever of \p Regs came in.
Register Sinker::provide(const Registers &Regs, MachineBasicBlock &Shared) {
  auto [It, IsNew] = Provided.try_emplace(Regs, Regs.front());
  if (!IsNew || all_equal(Regs))
    return It->second;
  if (areEqual(Regs))
    return It->second = rematerialize(*MRI.getVRegDef(Regs.front()), Shared,
                                      Shared.getFirstNonPHI())
                            .getOperand(0)
                            .getReg();
  It->second = MRI.createVirtualRegister(&BPF::GPRRegClass);
  auto PHI =
      BuildMI(Shared, Shared.begin(), DebugLoc(),
              getSubtarget(*Shared.getParent()).getInstrInfo()->get(BPF::PHI),
              It->second);
  for (auto [Reg, MBB] : zip(Regs, Group))
    PHI.addReg(Reg).addMBB(MBB);
  return It->second;
}

MachineBasicBlock *Sinker::apply() {
  assert(!Rows.empty() && "no tail was planned");
  MachineFunction &MF = *Join.getParent();
  MachineBasicBlock *Shared = MF.CreateMachineBasicBlock();
  MF.insert(std::next(Group.back()->getIterator()), Shared);
  for (const Row &Instrs : reverse(Rows)) {
    noteRewrite(NumSunk, *Instrs.front());
    MachineInstr &Kept = *MF.CloneMachineInstr(Instrs.front());
    for (auto [Index, MO] : enumerate(Kept.operands()))
      if (isVirtual(MO) && MO.isUse())
        MO.setReg(provide(getColumn(Instrs, Index), *Shared));
      else if (isVirtual(MO))
        MO.setReg(Provided[getColumn(Instrs, Index)] =
                      MRI.createVirtualRegister(&BPF::GPRRegClass));
    Shared->push_back(&Kept);
    for (MachineInstr *Twin : Instrs) {
      absorb(Kept, *Twin);
      for (const MachineOperand &Def : Twin->all_defs())
        if (isVirtual(Def))
          MRI.markUsesInDebugValueAsUndef(Def.getReg());
      Twin->eraseFromParent();
    }
  }
  for (auto &[PHI, Regs] : JoinInputs)
    replaceInputs(*PHI, Group, provide(Regs, *Shared), *Shared);
  routeThrough(*Shared, Group, Join);
  MF.getProperties().resetNoPHIs();
  return Shared;
}

/// Equal for blocks whose last operations may match.
static std::optional<hash_code> hashLastOperation(MachineBasicBlock &MBB) {
  MachineInstr *Last = getPreviousOperation(*MBB.getFirstTerminator());
  while (Last && Last->isCopy())
    Last = getPreviousOperation(*Last);
  if (!Last || Last->isPHI())
    return std::nullopt;
  return hashOperation(*Last);
}

static SmallVector<Blocks> findGroups(MachineBasicBlock &Join) {
  SmallMapVector<hash_code, Blocks, 8> Buckets;
  for (MachineBasicBlock *Pred : Join.predecessors())
    if (Pred != &Join && Pred->succ_size() == 1 && BlockEnd::of(*Pred))
      if (std::optional<hash_code> Hash = hashLastOperation(*Pred))
        Buckets[*Hash].push_back(Pred);
  return to_vector(make_second_range(Buckets));
}

bool bpf::sinkCommonCode(MachineFunction &MF) {
  // Bounds the pairs that are tried among very many predecessors.
  constexpr unsigned MostLeaders = 16;
  if (forbidsMerging(MF))
    return false;
  writeOutJumps(MF);
  PointerKinds Kinds;
  Blocks Joins;
  for (MachineBasicBlock &MBB : MF)
    if (MBB.pred_size() > 1 && !isPinned(MBB))
      Joins.push_back(&MBB);

  while (!Joins.empty()) {
    MachineBasicBlock &Join = *Joins.pop_back_val();
    for (Blocks &Rest : findGroups(Join))
      for (unsigned Leader = 0; Rest.size() > 1 && Leader != MostLeaders;
           ++Leader) {
        Blocks Group = {Rest.pop_back_val()};
        erase_if(Rest, [&](MachineBasicBlock *MBB) {
          MachineBasicBlock *Pair[] = {MBB, Group.front()};
          bool Matches = Sinker(Join, Pair, Kinds).plan() > 0;
          if (Matches)
            Group.push_back(MBB);
          return Matches;
        });
        if (Sinker Whole(Join, Group, Kinds);
            Group.size() > 1 && Whole.plan() > 0)
          Joins.push_back(Whole.apply());
      }
  }
  return true;
}
