//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loader poisons an instruction whose map, symbol or CO-RE value does not
// exist, and the program guards it by a test that the verifier can decide. In
// `exists ? value : 0` the instruction stands above that test; this moves it to
// the edge that takes its result. The optimizer also hoists CO-RE values out of
// loops and branches; they go back to the blocks that use them.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-guard-poison"
ALWAYS_ENABLED_STATISTIC(NumToEdges, "Values moved to their edge");
ALWAYS_ENABLED_STATISTIC(NumToUsers, "CO-RE values moved to their users");

/// Appends, operands first, the instructions that lead from one that may be
/// poisoned to \p Use, and can move to it. Returns whether there are any.
static bool findPoisoned(MachineOperand &Use,
                         SmallVectorImpl<MachineOperand *> &Chain,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  MachineInstr *Def = getDefinition(Use);
  if (!Def || Depth == MaxDepth)
    return false;
  if (!Def->isMoveImmediate() &&
      !(InstrFacts(*Def).isAlu() &&
        Def->getMF()->getRegInfo().hasOneNonDBGUse(Use.getReg())))
    return false;
  bool Found = mayBePoisoned(*Def);
  for (MachineOperand &Operand : Def->all_uses())
    Found |= findPoisoned(Operand, Chain, Depth + 1);
  if (Found)
    Chain.push_back(&Use);
  return Found;
}

/// The block that only the edge from \p From to \p Join passes.
static MachineBasicBlock &getEdgeBlock(MachineBasicBlock &From,
                                       MachineBasicBlock &Join) {
  if (From.succ_size() == 1)
    return From;
  MachineBasicBlock *Edge = Join.getParent()->CreateMachineBasicBlock();
  Join.getParent()->insert(std::next(From.getIterator()), Edge);
  routeThrough(*Edge, &From, Join);
  Join.replacePhiUsesWith(&From, Edge);
  return *Edge;
}

static void moveToEdge(MachineInstr &PHI, unsigned Index) {
  MachineBasicBlock &From = *PHI.getOperand(Index + 1).getMBB();
  SmallVector<MachineOperand *> Chain;
  if (!BlockEnd::of(From) || From.mayHaveInlineAsmBr() ||
      !findPoisoned(PHI.getOperand(Index), Chain))
    return;
  noteRewrite(NumToEdges, PHI);
  MachineRegisterInfo &MRI = PHI.getMF()->getRegInfo();
  MachineBasicBlock &Edge = getEdgeBlock(From, *PHI.getParent());
  for (MachineOperand *Use : Chain) {
    Register Old = Use->getReg();
    Use->setReg(
        rematerialize(*MRI.getVRegDef(Old), Edge, Edge.getFirstTerminator())
            .getOperand(0)
            .getReg());
    eraseIfUnused(Old, MRI);
  }
}

/// The moves of CO-RE values in \p MBB, and the arithmetic that they go into.
static SmallVector<MachineInstr *> findRelocated(MachineBasicBlock &MBB) {
  SmallSetVector<MachineInstr *, 8> Found;
  for (MachineInstr &MI : MBB)
    if ((MI.isMoveImmediate() || InstrFacts(MI).isAlu()) &&
        (carriesRelocation(MI) ||
         any_of(MI.all_uses(), [&](const MachineOperand &Use) {
           return Found.contains(getDefinition(Use));
         })))
      Found.insert(&MI);
  return to_vector(Found);
}

static MachineBasicBlock *getBlockOfUse(MachineOperand &Use) {
  MachineInstr &User = *Use.getParent();
  return User.isPHI() ? User.getOperand(Use.getOperandNo() + 1).getMBB()
                      : User.getParent();
}

/// Repeats \p Def in each block that uses it, unless an earlier one does.
static void moveToUsers(MachineInstr &Def,
                        const MachineDominatorTree &Dominators) {
  constexpr unsigned MostUsers = 32;
  MachineRegisterInfo &MRI = Def.getMF()->getRegInfo();
  Register Old = Def.getOperand(0).getReg();
  if (!Old.isVirtual() || !MRI.hasAtMostUserInstrs(Old, MostUsers))
    return;
  auto Uses = to_vector(make_pointer_range(MRI.use_nodbg_operands(Old)));
  SmallSetVector<MachineBasicBlock *, 4> Blocks;
  for (MachineOperand *Use : Uses)
    Blocks.insert(getBlockOfUse(*Use));
  if (Blocks.contains(Def.getParent()) ||
      Blocks.contains(Def.getParent()->getSingleSuccessor()))
    return;
  noteRewrite(NumToUsers, Def);
  for (MachineBasicBlock *MBB : Blocks) {
    if (any_of(Blocks, [&](const MachineBasicBlock *Other) {
          return Dominators.properlyDominates(Other, MBB);
        }))
      continue;
    Register New =
        rematerialize(Def, *MBB, MBB->getFirstNonPHI()).getOperand(0).getReg();
    for (MachineOperand *Use : Uses)
      if (Dominators.dominates(MBB, getBlockOfUse(*Use)))
        Use->setReg(New);
  }
  assert(MRI.use_nodbg_empty(Old) && "a use was left without a copy");
  eraseIfUnused(Old, MRI);
}

bool bpf::guardPoison(MachineFunction &MF) {
  writeOutJumps(MF);
  for (MachineBasicBlock &Join : MF)
    for (MachineInstr *PHI : to_vector(make_pointer_range(Join.phis())))
      for (unsigned Index = 1; Index != PHI->getNumOperands(); Index += 2)
        moveToEdge(*PHI, Index);
  std::optional<MachineDominatorTree> Dominators;
  for (MachineBasicBlock &MBB : MF) {
    SmallVector<MachineInstr *> Relocated = findRelocated(MBB);
    for (MachineInstr *Def : reverse(Relocated))
      moveToUsers(*Def, Dominators ? *Dominators : Dominators.emplace(MF));
  }
  return true;
}
