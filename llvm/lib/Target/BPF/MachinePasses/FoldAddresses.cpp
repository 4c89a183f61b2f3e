//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection sees one block at a time. This folds the address of a
// stack object or of a field into accesses in other blocks, and joins the
// halves of an offset that is added in two steps. It also computes the address
// of a field at the call that takes it.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-fold-addresses"
ALWAYS_ENABLED_STATISTIC(NumFolded, "Stack addresses folded");
ALWAYS_ENABLED_STATISTIC(NumFields, "Offsets of fields folded");
ALWAYS_ENABLED_STATISTIC(NumJoined, "Additions joined");

static bool addsOffset(const MachineInstr *MI) {
  return MI && MI->getOpcode() == BPF::ADD_ri && MI->getOperand(2).isImm() &&
         isInt<16>(MI->getOperand(2).getImm());
}

static void joinSteps(MachineInstr &Second) {
  MachineRegisterInfo &MRI = Second.getMF()->getRegInfo();
  MachineInstr *First = getDefinition(Second.getOperand(1));
  Register Halfway = Second.getOperand(1).getReg();
  if (!addsOffset(First) || !MRI.hasOneNonDBGUse(Halfway) ||
      !getDefinition(First->getOperand(1)))
    return;
  noteRewrite(NumJoined, Second);
  Second.getOperand(1).setReg(First->getOperand(1).getReg());
  MRI.clearKillFlags(First->getOperand(1).getReg());
  Second.getOperand(2).setImm(First->getOperand(2).getImm() +
                              Second.getOperand(2).getImm());
  eraseIfUnused(Halfway, MRI);
}

/// The optimizer hoists the addresses of fields out of loops, and each would
/// take a register or a spill beside the one that they are made from.
static void foldField(MachineInstr &Access, PointerKinds &Kinds) {
  MachineRegisterInfo &MRI = Access.getMF()->getRegInfo();
  const MachineInstr *Sum = getDefinition(getBase(Access));
  if (!addsOffset(Sum) || !getDefinition(Sum->getOperand(1)))
    return;
  Register Field = getBase(Access).getReg(),
           Whole = Sum->getOperand(1).getReg();
  int64_t Offset =
      getDisplacement(Access).getImm() + Sum->getOperand(2).getImm();
  // A repair may have hidden the address, to keep it whole.
  const auto *Hider =
      dyn_cast_or_null<IntrinsicInst>(getAccessedPointer(Access));
  if (!isInt<16>(Offset) || MRI.hasOneNonDBGUse(Whole) || Hider ||
      !is_contained({PointerKind::MapValue, PointerKind::Memory},
                    Kinds.getKind(getAccessedPointer(Access))))
    return;
  noteRewrite(NumFields, Access);
  getBase(Access).setReg(Whole);
  MRI.clearKillFlags(Whole);
  getDisplacement(Access).setImm(Offset);
  eraseIfUnused(Field, MRI);
}

namespace {
/// The same for a field that is passed to one or two calls further on, where
/// the address of the whole is still needed anyway.
class FieldSinker {
public:
  explicit FieldSinker(MachineFunction &MF);
  void sink(MachineInstr &Sum);

private:
  bool isNeededAt(Register Whole, const MachineInstr &Copy,
                  const MachineInstr &Sum) const;

  MachineRegisterInfo &MRI;
  MachineDominatorTree Dominators;
  /// How many of the function's calls come before each instruction.
  DenseMap<const MachineInstr *, unsigned> CallsBefore;
};
} // namespace

FieldSinker::FieldSinker(MachineFunction &MF)
    : MRI(MF.getRegInfo()), Dominators(MF) {
  unsigned Calls = 0;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      CallsBefore[&MI] = Calls;
      Calls += MI.isCall();
    }
}

bool FieldSinker::isNeededAt(Register Whole, const MachineInstr &Copy,
                             const MachineInstr &Sum) const {
  // What has more uses than this lives long.
  constexpr unsigned MostLookedAt = 64;
  const MachineBasicBlock *MBB = Copy.getParent();
  return !MRI.hasAtMostUserInstrs(Whole, MostLookedAt) ||
         any_of(
             MRI.use_nodbg_instructions(Whole), [&](const MachineInstr &User) {
               return !User.isPHI() &&
                      Dominators.dominates(MBB, User.getParent()) &&
                      (User.getParent() != Sum.getParent() ||
                       CallsBefore.lookup(&User) >= CallsBefore.lookup(&Copy));
             });
}

void FieldSinker::sink(MachineInstr &Sum) {
  constexpr size_t MostCalls = 2;
  Register Field = Sum.getOperand(0).getReg(),
           Whole = Sum.getOperand(1).getReg();
  SmallVector<MachineInstr *, MostCalls> Distant;
  size_t Calls = 0;
  for (MachineInstr &Copy : MRI.use_nodbg_instructions(Field)) {
    if (++Calls > MostCalls || !Copy.isCopy() ||
        !Copy.getOperand(0).getReg().isPhysical())
      return;
    if (Copy.getParent() == Sum.getParent() &&
        CallsBefore.lookup(&Copy) == CallsBefore.lookup(&Sum))
      continue;
    if (!isNeededAt(Whole, Copy, Sum))
      return;
    Distant.push_back(&Copy);
  }
  if (Distant.empty())
    return;
  noteRewrite(NumFields, Sum);
  MRI.clearKillFlags(Whole);
  for (MachineInstr *Copy : Distant) {
    Register Again = MRI.cloneVirtualRegister(Field);
    MachineInstr *Twin = buildBefore(*Copy, BPF::ADD_ri, Again)
                             .addReg(Whole)
                             .add(Sum.getOperand(2));
    CallsBefore.insert_or_assign(Twin, CallsBefore.lookup(Copy));
    Copy->getOperand(1).setReg(Again);
  }
  eraseIfUnused(Field, MRI);
}

bool bpf::foldAddresses(MachineFunction &MF) {
  PointerKinds Kinds;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (addsOffset(&MI))
        joinSteps(MI);
      if (!InstrFacts(MI).accessesMemory() || !getDisplacement(MI).isImm())
        continue;
      foldField(MI, Kinds);
      const MachineInstr *Address = getDefinition(getBase(MI));
      if (!Address || Address->getOpcode() != BPF::FRAME_ADDRESS)
        continue;
      int64_t Offset =
          getDisplacement(MI).getImm() + getDisplacement(*Address).getImm();
      if (!isUInt<15>(Offset))
        continue;
      noteRewrite(NumFolded, MI);
      getBase(MI).ChangeToFrameIndex(getBase(*Address).getIndex());
      getDisplacement(MI).setImm(Offset);
    }
  SmallVector<MachineInstr *> Sums;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (addsOffset(&MI) && getDefinition(MI.getOperand(1)))
        Sums.push_back(&MI);
  if (Sums.empty())
    return true;
  FieldSinker Sinker(MF);
  for (MachineInstr *Sum : Sums)
    Sinker.sink(*Sum);
  return true;
}
