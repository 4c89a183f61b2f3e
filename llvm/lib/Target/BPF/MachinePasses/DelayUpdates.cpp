//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic overwrites its first operand, so `i + 1` needs a copy of `i` while
// that still has users to come. Where the result is not needed until later, the
// instruction moves behind the last of them. LLVM's two-address pass does this
// only over a few instructions.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Capabilities.h"
#include "Kernel/Symbols.h"
#include "Machine/InstrFlags.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-delay-updates"
ALWAYS_ENABLED_STATISTIC(NumDelayed, "Updates moved behind the last user");
ALWAYS_ENABLED_STATISTIC(NumCommuted, "Operands exchanged");

using Positions = DenseMap<const MachineInstr *, unsigned>;

/// The instruction that \p MI should follow, if it should move.
static MachineInstr *findPlace(MachineInstr &MI, const Positions &Order) {
  // Bounds the time spent on a value with very many users.
  constexpr unsigned MostUsers = 16;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  Register Source = MI.getOperand(1).getReg();
  if (!Source.isVirtual() || !MRI.hasAtMostUserInstrs(Source, MostUsers))
    return nullptr;
  MachineInstr *Last = &MI;
  for (MachineInstr &User : MRI.use_nodbg_instructions(Source))
    if (Order.lookup(&User) > Order.lookup(Last))
      Last = &User;
  // A copy to a fixed register belongs to a call or a return.
  if (Last == &MI || Last->isTerminator() || Last->isCopy() ||
      Last->isInlineAsm())
    return nullptr;
  for (MachineInstr &User :
       MRI.use_nodbg_instructions(MI.getOperand(0).getReg()))
    if (unsigned At = Order.lookup(&User); At && At <= Order.lookup(Last))
      return nullptr;
  return Last;
}

static void commute(MachineInstr &MI) {
  noteRewrite(NumCommuted, MI);
  Register First = MI.getOperand(1).getReg();
  MI.getOperand(1).setReg(MI.getOperand(2).getReg());
  MI.getOperand(2).setReg(First);
}

/// Whether \p Use is computed from nothing but settings and CO-RE values.
static bool isFromLoader(const MachineOperand &Use, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  const MachineInstr *Def = getDefinition(Use);
  if (!Def || Depth == Deepest)
    return false;
  InstrFacts Facts(*Def);
  if (Facts.accessesMemory())
    return isFrozen(getAccessedPointer(*Def));
  return carriesRelocation(*Def) ||
         (Facts.isAlu() && !Def->isMoveImmediate() &&
          all_of(Def->all_uses(), [&](const MachineOperand &Operand) {
            return isFromLoader(Operand, Depth + 1);
          }));
}

/// Old kernels bound some results only if they know the second operand.
static bool putSettingSecond(MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (!(Facts.is(AluOp::Mul) || Facts.is(AluOp::Or) || Facts.is(AluOp::Xor)) ||
      kernelHas(Capability::BoundedVariableOperands))
    return false;
  bool IsFirst = isFromLoader(MI.getOperand(1));
  if (IsFirst == isFromLoader(MI.getOperand(2)))
    return false;
  if (IsFirst)
    commute(MI);
  MI.setFlag(KeepsOperandOrder);
  return true;
}

/// Lets the operand that is no longer needed be the one that is overwritten.
/// In `sum = x + sum` that is the old sum, though a phi may use it elsewhere.
static void commuteIfBetter(MachineInstr &MI, const IntEqClasses &Variables) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  auto IsOldValue = [&](Register Operand) {
    return Operand.isVirtual() &&
           Variables[Operand.virtRegIndex()] ==
               Variables[MI.getOperand(0).getReg().virtRegIndex()];
  };
  Register First = MI.getOperand(1).getReg(),
           Second = MI.getOperand(2).getReg();
  if (IsOldValue(First) != IsOldValue(Second)) {
    if (IsOldValue(Second))
      commute(MI);
    MI.setFlag(KeepsOperandOrder);
    return;
  }
  const MachineInstr *Def = getDefinition(MI.getOperand(2));
  if (Def && Def->getParent() == MI.getParent() &&
      !MRI.hasOneNonDBGUse(First) && MRI.hasOneNonDBGUse(Second))
    commute(MI);
}

bool bpf::delayUpdates(MachineFunction &MF) {
  IntEqClasses Variables = findVariables(MF);
  for (MachineBasicBlock &MBB : MF) {
    Positions Order;
    SmallVector<MachineInstr *> Updates;
    for (MachineInstr &MI :
         instructionsWithoutDebug(MBB.getFirstNonPHI(), MBB.end())) {
      Order.try_emplace(&MI, Order.size() + 1);
      if (MI.isCommutable() && !putSettingSecond(MI))
        commuteIfBetter(MI, Variables);
      InstrFacts Facts(MI);
      if (Facts.isAlu() && Facts.hasImmediate() && !MI.isMoveImmediate())
        Updates.push_back(&MI);
    }
    for (MachineInstr *MI : reverse(Updates))
      if (MachineInstr *Place = findPlace(*MI, Order)) {
        noteRewrite(NumDelayed, *MI);
        assert(Place->getParent() == &MBB && "an update would leave its block");
        SmallVector<MachineInstr *, 2> DebugValues;
        MI->collectDebugValues(DebugValues);
        auto Next = std::next(Place->getIterator());
        MBB.insert(Next, MI->removeFromParent());
        for (MachineInstr *Value : DebugValues)
          MBB.insert(Next, Value->removeFromParent());
        Order[MI] = Order.lookup(Place);
      }
  }
  return true;
}
