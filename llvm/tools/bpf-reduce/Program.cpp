//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads, checks and prints MIR.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::bpfreduce;

static void appendMessage(const DiagnosticInfo *Info, void *Messages) {
  raw_string_ostream OS(*static_cast<std::string *>(Messages));
  DiagnosticPrinterRawOStream Printer(OS);
  Info->print(Printer);
}

Expected<std::unique_ptr<Program>> Program::parse(MemoryBufferRef Text) {
  auto P = std::make_unique<Program>();
  std::string Messages;
  P->Context.setDiagnosticHandlerCallBack(appendMessage, &Messages);
  std::unique_ptr<MIRParser> Parser =
      createMIRParser(MemoryBuffer::getMemBuffer(Text), P->Context);

  P->M = Parser->parseIRModule([&](StringRef Name, StringRef) {
    Triple TT(Name.empty() ? "bpf" : Name);
    std::optional<std::string> Layout;
    if (const Target *T = TargetRegistry::lookupTarget(TT, Messages)) {
      P->TM.reset(T->createTargetMachine(TT, "", "", {}, std::nullopt));
      Layout = P->TM->createDataLayout().getStringRepresentation();
    }
    return Layout;
  });
  if (!P->M || !P->TM)
    return createStringError(StringRef(Messages).rtrim());
  // It would be printed, and is only the name of a temporary file.
  P->M->setModuleIdentifier("");
  P->MMI = std::make_unique<MachineModuleInfo>(P->TM.get());
  if (Parser->parseMachineFunctions(*P->M, *P->MMI))
    return createStringError(StringRef(Messages).rtrim());
  P->Context.setDiagnosticHandlerCallBack(nullptr);
  return P;
}

SmallVector<MachineFunction *> Program::getFunctions() const {
  SmallVector<MachineFunction *> Functions;
  for (Function &F : *M)
    if (MachineFunction *MF = MMI->getMachineFunction(F))
      Functions.push_back(MF);
  return Functions;
}

void Program::deleteBody(Function &F) {
  MMI->deleteMachineFunctionFor(F);
  F.deleteBody();
  F.setComdat(nullptr);
}

unsigned Program::countInstructions() const {
  unsigned Count = 0;
  for (MachineFunction *MF : getFunctions())
    Count += MF->getInstructionCount();
  return Count;
}

bool Program::passesVerifier() const {
  return all_of(getFunctions(), [](MachineFunction *MF) {
    return MF->verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false);
  });
}

/// The printer lists every virtual register that has no name, used or not.
static void hideUnusedRegisters(MachineRegisterInfo &MRI) {
  for (unsigned I = 0; I != MRI.getNumVirtRegs(); ++I) {
    Register Reg = Register::index2VirtReg(I);
    if (MRI.reg_empty(Reg) && !MRI.isLiveIn(Reg) &&
        MRI.getVRegName(Reg).empty())
      MRI.insertVRegByName(("unused." + Twine(I)).str(), Reg);
  }
}

std::string Program::print() {
  std::string Text;
  raw_string_ostream OS(Text);
  printMIR(OS, *M);
  for (MachineFunction *MF : getFunctions()) {
    hideUnusedRegisters(MF->getRegInfo());
    printMIR(OS, *MMI, *MF);
  }
  return Text;
}
