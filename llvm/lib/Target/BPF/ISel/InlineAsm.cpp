//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Constraints of inline assembly, and registers that the source names.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "ISel/ISel.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

/// The allocator may spill an output of `asm goto` behind the assembly, which
/// its jumps pass by. An output in a named register is copied on every way on.
TargetLowering::AsmOperandInfoVector
BPFTargetLowering::ParseConstraints(const DataLayout &DL,
                                    const TargetRegisterInfo *TRI,
                                    const CallBase &Call) const {
  AsmOperandInfoVector Operands =
      TargetLowering::ParseConstraints(DL, TRI, Call);
  if (!isa<CallBrInst>(Call))
    return Operands;
  std::string Named =
      cast<InlineAsm>(Call.getCalledOperand())->getConstraintString().lower();
  StringRef Free = "1234506789";
  for (AsmOperandInfo &Output : Operands) {
    auto Class = find_if(Output.Codes, [](StringRef Code) {
      return Code == "r" || Code == "w";
    });
    if (Output.Type != InlineAsm::isOutput || Output.isIndirect ||
        Class == Output.Codes.end() || !Output.ConstraintVT.isScalarInteger() ||
        Output.ConstraintVT.getSizeInBits() > 64)
      continue;
    Free = Free.drop_while([&](char Digit) {
      return StringRef(Named).contains(std::string{Digit, '}'});
    });
    if (Free.empty())
      break;
    Output.Codes = {'{' + *Class + Free.front() + '}'};
    Free = Free.drop_front();
  }
  return Operands;
}

/// The named register that \p Value is a copy of, behind \p Asm in its block.
static MCRegister findOutput(Register Value, const MachineInstr &Asm) {
  for (const MachineInstr *MI = &Asm.getParent()->back(); MI != &Asm;
       MI = MI->getPrevNode())
    if (MI->isCopy() && MI->getOperand(0).getReg() == Value)
      Value = MI->getOperand(1).getReg();
  return Value.isPhysical() ? Value.asMCReg() : MCRegister();
}

// LLVM looks through two copies for the output, and a truncation makes a third.
void bpf::copyOutputsAfterJumps(MachineFunction &MF) {
  for (MachineBasicBlock &Target : MF) {
    if (!Target.isInlineAsmBrIndirectTarget() || Target.pred_size() != 1)
      continue;
    MachineBasicBlock &From = **Target.pred_begin();
    auto Asm = find_if(From, [](const MachineInstr &MI) {
      return MI.getOpcode() == TargetOpcode::INLINEASM_BR;
    });
    if (Asm == From.end())
      continue;
    SmallVector<MachineOperand *> Uses;
    for (MachineInstr &MI : Target)
      for (MachineOperand &Use : MI.all_uses())
        if (Use.getReg().isVirtual() && !MI.isPHI())
          Uses.push_back(&Use);
    MachineRegisterInfo &MRI = MF.getRegInfo();
    for (MachineOperand *Use : Uses)
      if (MCRegister Output = findOutput(Use->getReg(), *Asm)) {
        Use->setReg(MRI.cloneVirtualRegister(Use->getReg()));
        BuildMI(Target, Target.getFirstNonPHI(), Asm->getDebugLoc(),
                MF.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY),
                Use->getReg())
            .addReg(Output);
        Target.addLiveIn(Output);
      }
    Target.sortUniqueLiveIns();
  }
}

TargetLowering::ConstraintType
BPFTargetLowering::getConstraintType(StringRef Constraint) const {
  return Constraint == "w" ? C_RegisterClass
                           : TargetLowering::getConstraintType(Constraint);
}

std::pair<unsigned, const TargetRegisterClass *>
BPFTargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                                                StringRef Constraint,
                                                MVT VT) const {
  if (Constraint == "r")
    return {0, &BPF::GPRRegClass};
  if (Constraint == "w")
    return {0, &BPF::AsmWRegClass};
  // Without 32-bit values the generic lookup does not see wN, and would drop a
  // clobber of it.
  std::string Whole;
  if (!STI.hasAlu32() && Constraint.starts_with_insensitive("{w"))
    Constraint = Whole = ("{r" + Constraint.drop_front(2)).str();
  return TargetLowering::getRegForInlineAsmConstraint(TRI, Constraint, VT);
}

Register BPFTargetLowering::getRegisterByName(const char *Name, LLT,
                                              const MachineFunction &MF) const {
  if (StringRef(Name) != "r10")
    bpf::reportError(MF.getFunction(), DebugLoc(),
                     Twine("'") + Name +
                         "' cannot be a global register variable; only r10 "
                         "keeps its value");
  return BPF::R10;
}
