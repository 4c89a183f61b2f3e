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
// the edge that takes its result.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::bpf;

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

bool bpf::guardPoison(MachineFunction &MF) {
  writeOutJumps(MF);
  for (MachineBasicBlock &Join : MF)
    for (MachineInstr &PHI : Join.phis())
      for (unsigned Index = 1; Index != PHI.getNumOperands(); Index += 2)
        moveToEdge(PHI, Index);
  return true;
}
