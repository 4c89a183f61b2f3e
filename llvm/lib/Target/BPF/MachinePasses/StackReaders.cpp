//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds stores to the stack whose value the verifier will never be asked for.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/StackReaders.h"
#include "MachinePasses/Utils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

/// Whether \p Call enters the kernel, and no callback of the program's.
static bool staysInKernel(const MachineInstr &Call) {
  const MachineOperand &Callee = Call.getOperand(0);
  CallArguments Arguments(Call);
  return (Callee.isImm() ||
          (Callee.isGlobal() && Callee.getGlobal()->isDeclaration())) &&
         none_of(seq(Arguments.Copies.size()), [&](size_t Index) {
           const MachineInstr *Def = Arguments.getSource(Index);
           return Def && Def->getOpcode() == BPF::LD_imm64 &&
                  Def->getOperand(1).isGlobal() &&
                  isa<Function>(Def->getOperand(1).getGlobal());
         });
}

static bool passesToKernel(const MachineInstr &MI) {
  if (!MI.isCopy() || !MI.getOperand(0).getReg().isPhysical())
    return false;
  const MachineInstr *Next = &MI;
  while (Next && !Next->isCall() && !Next->isInlineAsm())
    Next = Next->getNextNode();
  return Next && Next->isCall() && staysInKernel(*Next);
}

StackReaders::StackReaders(MachineFunction &MF)
    : Objects(MF.getFrameInfo().getObjectIndexEnd()) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      for (const MachineOperand &MO : MI.operands()) {
        if (!MO.isFI() || MI.isMetaInstruction())
          continue;
        Object &Used = Objects[MO.getIndex()];
        if (MI.getOpcode() == BPF::FRAME_ADDRESS)
          Used.Escapes |= !all_of(
              MF.getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()),
              passesToKernel);
        else if (!InstrFacts(MI).accessesMemory())
          Used.Escapes = true;
        else if (MI.mayLoad())
          Used.Loads.push_back(&MI);
      }
}

/// Whether \p Call is given the stored byte: as the first that it points to, or
/// within the size that follows the pointer.
static bool showsToHelper(const MachineInstr &Call, const MachineInstr &Store) {
  CallArguments Arguments(Call);
  for (size_t Index : seq(Arguments.Copies.size())) {
    const MachineInstr *Address = Arguments.getSource(Index);
    if (!Address || Address->getOpcode() != BPF::FRAME_ADDRESS ||
        !getBase(*Address).isIdenticalTo(getBase(Store)))
      continue;
    const MachineInstr *Size = Arguments.getSource(Index + 1);
    int64_t Into =
        getDisplacement(Store).getImm() - getDisplacement(*Address).getImm();
    if (Into == 0 || (Into > 0 && Size && Into < getMovedConstant(*Size)))
      return true;
  }
  return false;
}

bool StackReaders::mayReadBack(const MachineInstr &Store) const {
  constexpr unsigned Lookahead = 200;
  const Object &Stored = Objects[getBase(Store).getIndex()];
  auto Overlaps = [&](const MachineInstr *Load) {
    int64_t Distance =
        getDisplacement(*Load).getImm() - getDisplacement(Store).getImm();
    return Distance < int(InstrFacts(Store).accessBytes()) &&
           -Distance < int(InstrFacts(*Load).accessBytes());
  };
  if (!Stored.Escapes && Stored.Loads.size() < Lookahead &&
      none_of(Stored.Loads, Overlaps))
    return false;

  unsigned Seen = 0;
  for (const MachineInstr *MI = &Store; MI && Seen != Lookahead;
       MI = MI->getNextNode()) {
    Seen += !MI->isDebugInstr();
    if (MI->isCall() && staysInKernel(*MI)) {
      if (showsToHelper(*MI, Store))
        return false;
    } else if (InstrFacts(*MI).accessesMemory() && getBase(*MI).isFI()) {
      if (MI->mayLoad() && getBase(*MI).isIdenticalTo(getBase(Store)) &&
          Overlaps(MI))
        return true;
    } else if (Stored.Escapes &&
               (MI->mayLoad() || MI->isCall() || MI->isInlineAsm())) {
      return true;
    }
  }
  return true;
}
