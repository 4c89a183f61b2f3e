//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Branches that lead through the same operations to the same places share one
// copy of them, with PHIs for the operands that differ. An inlined function
// that ends several paths is the usual case. bpf-sink-common-code stops at the
// joins inside such code, and takes over again above its first branch.
//
// Runs on SSA form, after stack colouring.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/MergeRules.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-merge-regions"
ALWAYS_ENABLED_STATISTIC(NumMerged, "Branches merged with a twin");

namespace {
/// Compares the code that only the branch of one block leads to with that of
/// another, its twin.
class RegionPair {
public:
  RegionPair(MachineBasicBlock &Head, MachineBasicBlock &TwinHead,
             PointerKinds &Kinds)
      : Head(Head), TwinHead(TwinHead), Kinds(Kinds),
        MRI(Head.getParent()->getRegInfo()) {}

  bool isWorthMerging();
  /// Leaves the twin's blocks empty and unreachable. Returns the block that
  /// has the branch now.
  MachineBasicBlock *merge();

private:
  bool matchEnds(MachineBasicBlock &MBB, MachineBasicBlock &Twin);
  bool matchEdge(MachineBasicBlock &To, MachineBasicBlock &TwinTo);
  bool matchBodies(MachineBasicBlock &MBB, MachineBasicBlock &Twin);
  bool matchOperations(MachineInstr &MI, MachineInstr &Twin);
  bool matchPHIs(MachineInstr &PHI, const MachineInstr &Twin);
  bool matchUse(MachineOperand &Use, Register Twin);
  bool isInside(Register Reg) const;
  Register handOver(Register Reg, MachineBasicBlock &From);

  MachineBasicBlock &Head, &TwinHead;
  PointerKinds &Kinds;
  MachineRegisterInfo &MRI;

  /// Each block with its twin, the heads first.
  SmallMapVector<MachineBasicBlock *, MachineBasicBlock *, 8> Blocks;
  /// The blocks of both regions, without the heads.
  SmallPtrSet<const MachineBasicBlock *, 16> Inside;
  SmallSetVector<MachineBasicBlock *, 4> Exits;
  SmallVector<std::pair<MachineInstr *, MachineInstr *>> Operations;
  SmallDenseMap<Register, Register, 16> Results;
  SmallVector<std::pair<MachineOperand *, Register>> Uses;
  /// The values from above that differ, and who reads them.
  SmallMapVector<std::pair<Register, Register>, SmallVector<MachineOperand *>,
                 4>
      Inputs;
  SmallVector<MachineOperand *> EqualConstants;
};
} // namespace

/// Constants count as operands of their users, wherever they stand.
static auto getOperations(MachineBasicBlock &MBB) {
  return make_filter_range(
      getBody(MBB), [](const MachineInstr &MI) { return !buildsConstant(MI); });
}

bool RegionPair::matchEdge(MachineBasicBlock &To, MachineBasicBlock &TwinTo) {
  if (&To == &TwinTo) {
    Exits.insert(&To);
    return true;
  }
  if (Inside.contains(&To))
    return Blocks.lookup(&To) == &TwinTo;
  if (&To == &Head || &To == &TwinHead || &TwinTo == &Head ||
      &TwinTo == &TwinHead || isPinned(To) || isPinned(TwinTo) ||
      To.pred_size() != TwinTo.pred_size() || !Inside.insert(&TwinTo).second)
    return false;
  Inside.insert(&To);
  Blocks[&To] = &TwinTo;
  return true;
}

bool RegionPair::matchEnds(MachineBasicBlock &MBB, MachineBasicBlock &Twin) {
  if (MBB.isReturnBlock() && Twin.isReturnBlock())
    return MBB.back().isIdenticalTo(Twin.back());
  std::optional<BlockEnd> End = BlockEnd::of(MBB), Other = BlockEnd::of(Twin);
  if (!End || !Other || !End->Taken != !Other->Taken ||
      MBB.mayHaveInlineAsmBr() || Twin.mayHaveInlineAsmBr())
    return false;
  if (End->Taken) {
    if (!End->Cond[0].isIdenticalTo(Other->Cond[0]) &&
        !(Other->invert(*MBB.getParent()) &&
          End->Cond[0].isIdenticalTo(Other->Cond[0])))
      return false;
    for (auto [MO, TwinMO] :
         zip(MBB.getFirstTerminator()->operands(), drop_begin(Other->Cond)))
      if (MO.isReg() && TwinMO.isReg())
        Uses.emplace_back(&MO, TwinMO.getReg());
      else if (!MO.isIdenticalTo(TwinMO))
        return false;
    if (!matchEdge(*End->Taken, *Other->Taken))
      return false;
  }
  return matchEdge(*End->Otherwise, *Other->Otherwise);
}

bool RegionPair::matchOperations(MachineInstr &MI, MachineInstr &Twin) {
  if (MI.getOpcode() != Twin.getOpcode() ||
      MI.getNumOperands() != Twin.getNumOperands())
    return false;
  Operations.emplace_back(&MI, &Twin);
  if (MI.isPHI()) {
    Results[MI.getOperand(0).getReg()] = Twin.getOperand(0).getReg();
    return true;
  }
  for (auto [MO, TwinMO] : zip(MI.operands(), Twin.operands()))
    if (!areInterchangeable(MO, TwinMO))
      return false;
    else if (isVirtual(MO) && MO.isDef())
      Results[MO.getReg()] = TwinMO.getReg();
    else if (isVirtual(MO))
      Uses.emplace_back(&MO, TwinMO.getReg());
  return canStandFor(MI, Twin, Kinds);
}

bool RegionPair::matchBodies(MachineBasicBlock &MBB, MachineBasicBlock &Twin) {
  return all_of_zip(getOperations(MBB), getOperations(Twin),
                    [&](MachineInstr &MI, MachineInstr &Other) {
                      return matchOperations(MI, Other);
                    });
}

/// For the inputs that come from the region.
bool RegionPair::matchPHIs(MachineInstr &PHI, const MachineInstr &Twin) {
  for (unsigned I = 1; I != PHI.getNumOperands(); I += 2)
    if (MachineBasicBlock *From = Blocks.lookup(PHI.getOperand(I + 1).getMBB());
        From && !matchUse(PHI.getOperand(I), getInput(Twin, *From)))
      return false;
  return true;
}

bool RegionPair::isInside(Register Reg) const {
  const MachineInstr *Def = MRI.getVRegDef(Reg);
  return Def && Inside.contains(Def->getParent()) && !buildsConstant(*Def);
}

bool RegionPair::matchUse(MachineOperand &Use, Register Twin) {
  Register Reg = Use.getReg();
  if (Reg == Twin || !Reg.isVirtual() || !Twin.isVirtual())
    return Reg == Twin;
  if (isInside(Reg) || isInside(Twin))
    return Results.lookup(Reg) == Twin;
  if (holdTheSame(Reg, Twin, MRI)) {
    EqualConstants.push_back(&Use);
    return true;
  }
  Inputs[{Reg, Twin}].push_back(&Use);
  return none_of(ArrayRef({Reg, Twin}), [&](Register Input) {
    const MachineInstr *Def = MRI.getVRegDef(Input);
    return !Def || (buildsConstant(*Def) && mayBePoisoned(*Def));
  });
}

bool RegionPair::isWorthMerging() {
  constexpr size_t MostBlocks = 200;
  Blocks[&Head] = &TwinHead;
  for (size_t Next = 0; Next != Blocks.size(); ++Next)
    if (auto [MBB, Twin] = Blocks.begin()[Next];
        Next == MostBlocks || (Next && !matchBodies(*MBB, *Twin)) ||
        !matchEnds(*MBB, *Twin))
      return false;
  // The twins have as many predecessors, and so no others either.
  for (MachineBasicBlock *MBB : drop_begin(make_first_range(Blocks)))
    if (!all_of(MBB->predecessors(),
                [&](MachineBasicBlock *Pred) { return Blocks.contains(Pred); }))
      return false;

  for (auto [Use, Twin] : Uses)
    if (!matchUse(*Use, Twin))
      return false;
  // A jump is traded for one that need not be conditional.
  size_t Saving = Blocks.size();
  bool Calls = false;
  for (auto [MI, Twin] : Operations) {
    if (MI->isPHI() && !matchPHIs(*MI, *Twin))
      return false;
    Saving += !MI->isPHI();
    Calls |= MI->isCall();
  }
  for (MachineBasicBlock *Exit : Exits)
    for (MachineInstr &PHI : Exit->phis())
      if (!matchPHIs(PHI, PHI))
        return false;
  // Each PHI may take a copy on both sides, and a saved register over a call.
  return Saving > 2 * Inputs.size() && Inputs.size() <= (Calls ? 4 : 6);
}

/// \p Reg, as it is to be had at the end of \p From.
Register RegionPair::handOver(Register Reg, MachineBasicBlock &From) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  return buildsConstant(Def)
             ? rematerialize(Def, From, From.getFirstTerminator())
                   .getOperand(0)
                   .getReg()
             : Reg;
}

MachineBasicBlock *RegionPair::merge() {
  noteRewrite(NumMerged, Head);
  MachineFunction &MF = *Head.getParent();
  MachineBasicBlock *Shared = MF.CreateMachineBasicBlock();
  MF.insert(std::next(Head.getIterator()), Shared);
  Shared->splice(Shared->end(), &Head, Head.getFirstTerminator(), Head.end());
  Shared->transferSuccessorsAndUpdatePHIs(&Head);

  for (MachineOperand *Use : EqualConstants) {
    MachineInstr *Place = Use->getParent();
    if (Place->isPHI())
      Place = &*Place->getOperand(Use->getOperandNo() + 1)
                    .getMBB()
                    ->getFirstTerminator();
    Use->setReg(rematerialize(*MRI.getVRegDef(Use->getReg()),
                              *Place->getParent(), Place)
                    .getOperand(0)
                    .getReg());
  }
  for (auto &[Regs, Readers] : Inputs) {
    Register Either = MRI.createVirtualRegister(&BPF::GPRRegClass);
    BuildMI(*Shared, Shared->begin(), DebugLoc(),
            getSubtarget(MF).getInstrInfo()->get(BPF::PHI), Either)
        .addReg(handOver(Regs.first, Head))
        .addMBB(&Head)
        .addReg(handOver(Regs.second, TwinHead))
        .addMBB(&TwinHead);
    for (MachineOperand *Use : Readers)
      Use->setReg(Either);
  }
  MF.getProperties().resetNoPHIs();
  for (auto [MI, Twin] : Operations)
    absorb(*MI, *Twin);

  auto Twins = to_vector(make_second_range(Blocks));
  for (MachineBasicBlock *Exit : Exits)
    for (MachineInstr &PHI : Exit->phis())
      removeInputs(PHI, Twins);
  for (auto [MBB, Twin] : Blocks) {
    absorb(*(MBB == &Head ? Shared : MBB)->getFirstTerminator(),
           *Twin->getFirstTerminator());
    while (!Twin->succ_empty())
      Twin->removeSuccessor(Twin->succ_begin());
    if (MBB == &Head)
      continue;
    // The variables may now be those of either copy.
    for (MachineInstr &MI : *MBB)
      if (MI.isDebugValue())
        MI.setDebugValueUndef();
    for (const MachineInstr &MI : *Twin)
      for (const MachineOperand &Def : MI.all_defs())
        if (isVirtual(Def))
          MRI.markUsesInDebugValueAsUndef(Def.getReg());
    Twin->clear();
  }
  for (MachineBasicBlock *MBB : {&Head, &TwinHead}) {
    MBB->addSuccessor(Shared);
    BlockEnd{{}, nullptr, Shared}.write(*MBB);
  }
  return Shared;
}

/// Groups the blocks that branch by a hash of all that can follow the branch.
/// Each group is in post-order.
static auto groupByFuture(MachineFunction &MF) {
  SmallMapVector<hash_code, SmallVector<MachineBasicBlock *, 2>, 16> Groups;
  SmallVector<size_t> Futures(MF.getNumBlockIDs());
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    size_t Future = 0;
    for (const MachineBasicBlock *Succ : MBB->successors())
      Future += Futures[Succ->getNumber()];
    if (MBB->succ_size() == 2) {
      Future = hash_value(Future);
      Groups[Future].push_back(MBB);
    }
    for (const MachineInstr &MI : reverse(getBody(*MBB)))
      if (!MI.isPHI() && !buildsConstant(MI))
        Future = hash_combine(Future, hashOperation(MI));
    Futures[MBB->getNumber()] = Future;
  }
  return Groups.takeVector();
}

static bool mergeOnce(MachineFunction &MF) {
  // Bounds the pairs that are tried among very many alike.
  constexpr size_t MostLeaders = 8;
  auto Groups = groupByFuture(MF);
  erase_if(Groups, [](auto &Group) { return Group.second.size() < 2; });
  if (Groups.empty())
    return false;
  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  PointerKinds Kinds;
  bool Changed = false;
  // The largest regions come first.
  for (auto &Group : reverse(make_second_range(Groups))) {
    SmallVector<std::pair<MachineBasicBlock *, const MachineLoop *>> Leaders;
    for (MachineBasicBlock *MBB : reverse(Group)) {
      if (MBB->succ_size() != 2)
        continue;
      // Across the edge of a loop, merging would give that a second entry.
      const MachineLoop *Loop = Loops.getLoopFor(MBB);
      bool IsMerged = any_of(
          MutableArrayRef(Leaders).take_back(MostLeaders), [&](auto &Leader) {
            RegionPair Pair(*Leader.first, *MBB, Kinds);
            if (Leader.second != Loop || !Pair.isWorthMerging())
              return false;
            Leader.first = Pair.merge();
            return true;
          });
      if (!IsMerged)
        Leaders.emplace_back(MBB, Loop);
      Changed |= IsMerged;
    }
  }
  for (MachineBasicBlock &MBB : make_early_inc_range(MF))
    if (Changed && MBB.empty() && MBB.pred_empty() && !isPinned(MBB))
      MBB.eraseFromParent();
  return Changed;
}

bool bpf::mergeRegions(MachineFunction &MF) {
  constexpr unsigned MostRounds = 4;
  if (forbidsMerging(MF))
    return false;
  writeOutJumps(MF);
  for (unsigned Round = 0; Round != MostRounds && mergeOnce(MF); ++Round) {
    foldJoins(MF);
    sinkCommonCode(MF);
  }
  return true;
}
