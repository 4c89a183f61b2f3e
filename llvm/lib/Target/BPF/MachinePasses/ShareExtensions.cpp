//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once a comparison reads the extension, so must all that may need its outcome.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/ShareExtensions.h"
#include "Kernel/Symbols.h"
#include "MachinePasses/Utils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineSSAUpdater.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace llvm::bpf;

/// Whether \p Copy hands a 32-bit number to the caller, or to a function of the
/// program's own. Neither looks at the upper half.
static bool handsOverWord(const MachineInstr &Copy) {
  auto Next =
      find_if(make_range(Copy.getIterator(), Copy.getParent()->instr_end()),
              [](const MachineInstr &MI) {
                return MI.isCall() || MI.isReturn() || MI.isInlineAsm();
              });
  if (Next == Copy.getParent()->instr_end() || Next->isInlineAsm())
    return false;
  if (Next->isReturn()) {
    const Function &F = Copy.getMF()->getFunction();
    return F.getReturnType()->isIntegerTy(32) &&
           !F.hasRetAttribute(Attribute::SExt) &&
           Copy.getOperand(0).getReg() == BPF::R0 &&
           all_of(
               make_range(std::next(Copy.getIterator()), Next),
               [](const MachineInstr &MI) { return MI.isMetaInstruction(); });
  }
  const MachineOperand &Target = Next->getOperand(0);
  const auto *Callee =
      Target.isGlobal() ? dyn_cast<Function>(Target.getGlobal()) : nullptr;
  if (!Callee || Callee->isDeclaration())
    return false;
  CallArguments Passed(*Next);
  for (auto [Parameter, Setter] : zip(Callee->args(), Passed.Copies)) {
    Type *Ty = Parameter.getType();
    if (Setter == &Copy)
      return Ty->isIntegerTy(32) && !Parameter.hasSExtAttr();
    // It may take more registers than one, or none.
    if (!Ty->isIntOrPtrTy() || Ty->getScalarSizeInBits() > 64)
      break;
  }
  return false;
}

/// Whether \p MI shifts or masks the upper half away, or extends the sign over
/// it.
static bool discardsUpperHalf(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (is_contained({BPF::MOVSX_8, BPF::MOVSX_16, BPF::MOVSX_32},
                   MI.getOpcode()))
    return true;
  if (!(Facts.is(AluOp::Lsh) || Facts.is(AluOp::And)) ||
      !MI.getOperand(2).isImm())
    return false;
  int64_t Operand = MI.getOperand(2).getImm();
  return Facts.is(AluOp::Lsh) ? (Operand & 63) >= 32 : isUInt<31>(Operand);
}

/// Like readsLowHalfOnly(), but it looks through PHIs and into calls.
static bool needsLowHalfOnly(const MachineOperand &Use) {
  constexpr size_t MostUses = 256;
  const MachineRegisterInfo &MRI = Use.getParent()->getMF()->getRegInfo();
  SmallSetVector<const MachineOperand *, 8> Uses;
  Uses.insert(&Use);
  for (size_t Next = 0; Next != Uses.size(); ++Next) {
    const MachineInstr &User = *Uses[Next]->getParent();
    if (User.isPHI() && Uses.size() < MostUses)
      Uses.insert_range(make_pointer_range(
          MRI.use_nodbg_operands(User.getOperand(0).getReg())));
    else if (User.isCopy()
                 ? !handsOverWord(User)
                 : !readsLowHalfOnly(*Uses[Next]) && !discardsUpperHalf(User))
      return false;
  }
  return true;
}

/// Leaves the source to those that need all of it. Where only some paths come
/// through \p Extension, new PHIs choose between the two.
static void replaceFromHereOn(MachineInstr &Extension,
                              const MachineDominatorTree &Dominators) {
  MachineFunction &MF = *Extension.getMF();
  MachineRegisterInfo &MRI = MF.getRegInfo();
  Register Narrow = Extension.getOperand(1).getReg(),
           Wide = Extension.getOperand(0).getReg();
  MachineBasicBlock *Home = MRI.getVRegDef(Narrow)->getParent();
  SmallVector<MachineOperand *> Uses;
  for (MachineOperand &Use : MRI.use_nodbg_operands(Narrow))
    if (const MachineInstr *User = Use.getParent();
        (User->isPHI() ||
         !is_contained({Home, Extension.getParent()}, User->getParent()) ||
         (User != &Extension && Dominators.dominates(&Extension, User))) &&
        needsLowHalfOnly(Use))
      Uses.push_back(&Use);
  MachineSSAUpdater Updater(MF);
  Updater.Initialize(Narrow);
  Updater.AddAvailableValue(Home, Narrow);
  Updater.AddAvailableValue(Extension.getParent(), Wide);
  for (MachineOperand *Use : Uses)
    if (!Use->getParent()->isPHI() &&
        Use->getParent()->getParent() == Extension.getParent())
      Use->setReg(Wide);
    else
      Updater.RewriteUse(*Use);
}

/// Whether \p Extension would take from the program's result a range of
/// negative numbers, such as a security hook is given, and bring it no other.
static bool losesResultRange(const MachineInstr &Extension) {
  const MachineFunction &MF = *Extension.getMF();
  return mayHaveResultRange(MF.getFunction()) &&
         !hasCheckedResult(MF.getFunction()) &&
         none_of(MF.getRegInfo().use_nodbg_instructions(
                     Extension.getOperand(0).getReg()),
                 [](const MachineInstr &User) {
                   InstrFacts Facts(User);
                   return Facts.isComparison() &&
                          !is_contained({Condition::EQ, Condition::NE},
                                        Facts.condition());
                 });
}

/// Whether the bounds that later users need are those of \p Extension, and do
/// not come from a later check of its whole source.
static bool gainsBounds(const MachineInstr &Extension,
                        const MachineDominatorTree &Dominators) {
  constexpr unsigned MostUsers = 64;
  const MachineRegisterInfo &MRI = Extension.getMF()->getRegInfo();
  Register Narrow = Extension.getOperand(1).getReg();
  return MRI.hasAtMostUserInstrs(Narrow, MostUsers) &&
         any_of(MRI.use_nodbg_instructions(Extension.getOperand(0).getReg()),
                [](const MachineInstr &User) {
                  return InstrFacts(User).isComparison();
                }) &&
         none_of(MRI.use_nodbg_instructions(Narrow),
                 [&](const MachineInstr &User) {
                   InstrFacts Facts(User);
                   return Facts.isComparison() && !Facts.is32() &&
                          !testsZero(User) &&
                          !Dominators.dominates(&User, &Extension);
                 });
}

void bpf::shareExtensions(MachineFunction &MF,
                          ArrayRef<MachineInstr *> Extensions) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineDominatorTree Dominators(MF);
  for (MachineInstr *Extension : Extensions) {
    Register Wide = Extension->getOperand(0).getReg();
    for (MachineOperand &Use : make_early_inc_range(
             MRI.use_nodbg_operands(Extension->getOperand(1).getReg())))
      if (Use.getParent() != Extension && readsLowHalfOnly(Use) &&
          Dominators.dominates(Extension, Use.getParent()))
        Use.setReg(Wide);
    if (gainsBounds(*Extension, Dominators) && !losesResultRange(*Extension))
      replaceFromHereOn(*Extension, Dominators);
  }
}
