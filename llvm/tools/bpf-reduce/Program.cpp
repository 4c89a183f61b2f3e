//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads, checks and prints IR and MIR.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace llvm::bpfreduce;

static void appendMessage(const DiagnosticInfo *Info, void *Messages) {
  raw_string_ostream OS(*static_cast<std::string *>(Messages));
  DiagnosticPrinterRawOStream Printer(OS);
  Info->print(Printer);
}

Error Program::parseMIR(MemoryBufferRef Text) {
  std::string Messages;
  Context.setDiagnosticHandlerCallBack(appendMessage, &Messages);
  std::unique_ptr<MIRParser> Parser =
      createMIRParser(MemoryBuffer::getMemBuffer(Text), Context);

  M = Parser->parseIRModule([&](StringRef Name, StringRef) {
    Triple TT(Name.empty() ? "bpf" : Name);
    std::optional<std::string> Layout;
    if (const Target *T = TargetRegistry::lookupTarget(TT, Messages)) {
      TM.reset(T->createTargetMachine(TT, "", "", {}, std::nullopt));
      Layout = TM->createDataLayout().getStringRepresentation();
    }
    return Layout;
  });
  if (!M || !TM)
    return createStringError(StringRef(Messages).rtrim());
  MMI = std::make_unique<MachineModuleInfo>(TM.get());
  if (Parser->parseMachineFunctions(*M, *MMI))
    return createStringError(StringRef(Messages).rtrim());
  Context.setDiagnosticHandlerCallBack(nullptr);
  return Error::success();
}

Error Program::parseIR(MemoryBufferRef Text) {
  SMDiagnostic Problem;
  M = parseAssembly(Text, Problem, Context);
  return M ? Error::success() : createStringError(Problem.getMessage());
}

Expected<std::unique_ptr<Program>> Program::parse(MemoryBufferRef Text) {
  auto P = std::make_unique<Program>();
  if (Error E = Text.getBufferIdentifier().ends_with(".mir") ? P->parseMIR(Text)
                                                             : P->parseIR(Text))
    return E;
  // It would be printed, and is only the name of a temporary file.
  P->M->setModuleIdentifier("");
  return P;
}

SmallVector<MachineFunction *> Program::getFunctions() const {
  SmallVector<MachineFunction *> Functions;
  for (Function &F : *M)
    if (MachineFunction *MF = MMI ? MMI->getMachineFunction(F) : nullptr)
      Functions.push_back(MF);
  return Functions;
}

void Program::deleteBody(Function &F) {
  MMI->deleteMachineFunctionFor(F);
  F.deleteBody();
  F.setComdat(nullptr);
}

unsigned Program::countInstructions() const {
  if (!isMIR())
    return M->getInstructionCount();
  unsigned Count = 0;
  for (MachineFunction *MF : getFunctions())
    Count += MF->getInstructionCount();
  return Count;
}

bool Program::passesVerifier() const {
  return !verifyModule(*M) && all_of(getFunctions(), [](MachineFunction *MF) {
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
  if (isMIR())
    printMIR(OS, *M);
  else
    OS << *M;
  for (MachineFunction *MF : getFunctions()) {
    hideUnusedRegisters(MF->getRegInfo());
    printMIR(OS, *MMI, *MF);
  }
  return Text;
}
