//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints instructions in the C-like syntax that the kernel's verifier uses.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/BPFInstPrinter.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

#include "BPFGenAsmWriter.inc"

void BPFInstPrinter::printInst(const MCInst *MI, uint64_t Address,
                               StringRef Annot, const MCSubtargetInfo &STI,
                               raw_ostream &OS) {
  printInstruction(MI, Address, STI, OS);
  printAnnotation(OS, Annot);
}

void BPFInstPrinter::printRegName(raw_ostream &OS, MCRegister Reg) {
  OS << getRegisterName(Reg);
}

void BPFInstPrinter::printOperand(const MCInst *MI, unsigned Index,
                                  const MCSubtargetInfo &, raw_ostream &OS) {
  const MCOperand &Operand = MI->getOperand(Index);
  if (Operand.isReg())
    printRegName(OS, Operand.getReg());
  else if (Operand.isImm())
    OS << formatImm(Operand.getImm());
  else
    MAI.printExpr(OS, *Operand.getExpr());
}

void BPFInstPrinter::printWReg(const MCInst *MI, unsigned Index,
                               const MCSubtargetInfo &, raw_ostream &OS) {
  printRegName(OS, MRI.getSubReg(MI->getOperand(Index).getReg(), BPF::sub_32));
}

void BPFInstPrinter::printNarrowReg(const MCInst *MI, unsigned Index,
                                    const MCSubtargetInfo &STI,
                                    raw_ostream &OS) {
  if (STI.hasFeature(BPF::FeatureAlu32))
    printWReg(MI, Index, STI, OS);
  else
    printOperand(MI, Index, STI, OS);
}

void BPFInstPrinter::printAddress(const MCInst *MI, unsigned Index,
                                  const MCSubtargetInfo &STI, raw_ostream &OS) {
  printOperand(MI, Index, STI, OS);
  const MCOperand &Displacement = MI->getOperand(Index + 1);
  if (Displacement.isImm() && Displacement.getImm() < 0) {
    OS << " - " << formatImm(-Displacement.getImm());
    return;
  }
  OS << " + ";
  printOperand(MI, Index + 1, STI, OS);
}

void BPFInstPrinter::printJumpTarget(const MCInst *MI, uint64_t, unsigned Index,
                                     const MCSubtargetInfo &STI,
                                     raw_ostream &OS) {
  const MCOperand &Target = MI->getOperand(Index);
  if (Target.isImm() && Target.getImm() >= 0)
    OS << '+';
  printOperand(MI, Index, STI, OS);
}
