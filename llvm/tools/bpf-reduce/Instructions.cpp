//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Deletes machine instructions and repairs the uses of what they defined.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Reductions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::bpfreduce;

using InstructionSet = SmallSetVector<MachineInstr *, 16>;

/// Whether \p MI makes the address of a CO-RE relocation global. Only the
/// fictitious load from it may ever see that.
static bool makesRelocationAddress(const MachineInstr &MI) {
  if (MI.isCopy() && MI.getOperand(1).getReg().isVirtual()) {
    const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
    const MachineInstr *Def = MRI.getUniqueVRegDef(MI.getOperand(1).getReg());
    return MRI.isSSA() && Def && makesRelocationAddress(*Def);
  }
  return !MI.mayLoadOrStore() &&
         any_of(MI.operands(), [](const MachineOperand &MO) {
           const auto *GV = MO.isGlobal()
                                ? dyn_cast<GlobalVariable>(MO.getGlobal())
                                : nullptr;
           return GV && GV->hasMetadata(LLVMContext::MD_preserve_access_index);
         });
}

/// Adds the loads that mean nothing without their relocation's address.
static void addFictitiousLoads(InstructionSet &Doomed,
                               MachineRegisterInfo &MRI) {
  for (unsigned I = 0; I != Doomed.size(); ++I) {
    if (!makesRelocationAddress(*Doomed[I]))
      continue;
    for (MachineOperand &Def : Doomed[I]->all_defs())
      if (Def.getReg().isVirtual())
        for (MachineInstr &User : MRI.use_instructions(Def.getReg()))
          if (User.isCopy() || (User.mayLoad() && !User.isCall()))
            Doomed.insert(&User);
  }
}

static bool copiesPhysicalRegister(const MachineInstr &MI, unsigned Operand) {
  return MI.isCopy() && MI.getOperand(Operand).getReg().isPhysical();
}

/// The call whose argument or result \p MI copies, or else \p MI.
static const MachineInstr *findOwner(const MachineInstr &MI) {
  bool IsArgument = copiesPhysicalRegister(MI, 0);
  if (!IsArgument && !copiesPhysicalRegister(MI, 1))
    return &MI;
  Register Reg = MI.getOperand(!IsArgument).getReg();
  for (const MachineInstr *Other = &MI;
       (Other = IsArgument ? Other->getNextNode() : Other->getPrevNode());)
    if (Other->isCall())
      return Other;
    else if (Other->readsRegister(Reg, nullptr) ||
             Other->definesRegister(Reg, nullptr))
      break;
  return &MI;
}

/// A call goes as a whole, with the copies of its arguments and its result.
static void chooseInstructions(MachineBasicBlock &MBB, Chunk &C,
                               InstructionSet &Doomed) {
  DenseMap<const MachineInstr *, bool> IsTaken;
  for (MachineInstr &MI : make_range(MBB.begin(), MBB.getFirstTerminator())) {
    auto [Choice, IsNew] = IsTaken.try_emplace(findOwner(MI));
    if (IsNew)
      Choice->second = C.takesNext();
    if (Choice->second)
      Doomed.insert(&MI);
  }
}

void bpfreduce::deleteInstructions(Program &P, Chunk &C) {
  for (MachineFunction *MF : P.getFunctions()) {
    InstructionSet Doomed;
    for (MachineBasicBlock &MBB : *MF)
      chooseInstructions(MBB, C, Doomed);
    addFictitiousLoads(Doomed, MF->getRegInfo());
    for (MachineInstr *MI : Doomed) {
      if (MI->shouldUpdateAdditionalCallInfo())
        MF->eraseAdditionalCallInfo(MI);
      MI->eraseFromParent();
    }
  }
}

namespace {
class OrphanDefiner {
public:
  OrphanDefiner(MachineFunction &MF, bool AsZero)
      : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
        Dominators(MF), AsZero(AsZero) {}

  void defineVirtualRegisters();
  void definePhysicalRegisters();

private:
  Register findNearestDefinition(MachineOperand &Use) const;
  void define(Register Reg, MachineBasicBlock &MBB,
              MachineBasicBlock::iterator Before);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;
  MachineDominatorTree Dominators;
  bool AsZero;
};
} // namespace

void OrphanDefiner::define(Register Reg, MachineBasicBlock &MBB,
                           MachineBasicBlock::iterator Before) {
  DebugLoc Nowhere;
  if (AsZero)
    TII.buildClearRegister(Reg, MBB, Before, Nowhere);
  else
    BuildMI(MBB, Before, Nowhere, TII.get(TargetOpcode::IMPLICIT_DEF), Reg);
}

Register OrphanDefiner::findNearestDefinition(MachineOperand &Use) const {
  MachineInstr &User = *Use.getParent();
  MachineBasicBlock *MBB = User.getParent();
  MachineBasicBlock::iterator End = User;
  if (User.isPHI()) {
    MBB = User.getOperand(Use.getOperandNo() + 1).getMBB();
    End = MBB->getFirstTerminator();
  }
  while (true) {
    for (MachineInstr &MI : reverse(make_range(MBB->begin(), End)))
      for (MachineOperand &Def : MI.all_defs())
        if (Def.getReg().isVirtual() && !makesRelocationAddress(MI) &&
            MRI.getRegClassOrNull(Def.getReg()) ==
                MRI.getRegClassOrNull(Use.getReg()))
          return Def.getReg();
    MachineDomTreeNode *Node = Dominators.getNode(MBB);
    if (!Node || !Node->getIDom())
      return Register();
    MBB = Node->getIDom()->getBlock();
    End = MBB->getFirstTerminator();
  }
}

void OrphanDefiner::defineVirtualRegisters() {
  SmallVector<MachineOperand *> Orphans;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &Use : MI.all_uses())
        if (Use.getReg().isVirtual() && !Use.isUndef() &&
            MRI.def_empty(Use.getReg()))
          Orphans.push_back(&Use);

  for (MachineOperand *Use : Orphans) {
    if (Use->isDebug()) {
      Use->setReg(Register());
      continue;
    }
    Register Reg = findNearestDefinition(*Use);
    if (!Reg) {
      Reg = MRI.cloneVirtualRegister(Use->getReg());
      define(Reg, MF.front(), MF.front().begin());
    }
    Use->setReg(Reg);
  }
}

/// A call in between could clobber these, so each is defined where it is
/// needed.
void OrphanDefiner::definePhysicalRegisters() {
  if (!MRI.tracksLiveness())
    return;
  if (MF.getProperties().hasNoVRegs())
    fullyRecomputeLiveIns(to_vector(make_pointer_range(drop_begin(MF))));

  for (MachineBasicBlock &MBB : MF) {
    LivePhysRegs Live(*MRI.getTargetRegisterInfo());
    Live.addLiveIns(MBB);
    auto Require = [&](MCRegister Reg, MachineBasicBlock::iterator Before) {
      if (!Live.available(MRI, Reg))
        return;
      define(Reg, MBB,
             Before == MBB.end() || Before->isTerminator()
                 ? MBB.getFirstTerminator()
                 : Before);
      Live.addReg(Reg);
    };
    for (MachineInstr &MI : instructionsWithoutDebug(MBB.begin(), MBB.end())) {
      for (MachineOperand &Use : MI.all_uses())
        if (Use.getReg().isPhysical() && Use.readsReg())
          Require(Use.getReg(), MI);
      SmallVector<std::pair<MCPhysReg, const MachineOperand *>> Clobbers;
      Live.stepForward(MI, Clobbers);
    }
    for (MachineBasicBlock *Successor : MBB.successors())
      for (const auto &LiveIn : Successor->liveins())
        Require(LiveIn.PhysReg, MBB.end());
  }
}

void bpfreduce::defineOrphans(MachineFunction &MF, bool AsZero) {
  // A value may now live longer than these flags say.
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      MI.clearKillInfo();
      for (MachineOperand &Def : MI.all_defs())
        if (!Def.isImplicit())
          Def.setIsDead(false);
    }
  OrphanDefiner Definer(MF, AsZero);
  Definer.defineVirtualRegisters();
  Definer.definePhysicalRegisters();
}
