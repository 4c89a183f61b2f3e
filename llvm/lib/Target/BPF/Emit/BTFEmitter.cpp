//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Notes where functions, source lines and CO-RE relocations lie in the code.
// The kernel wants a function record and a line record at the start of every
// function, and never two line records at one address.
//
//===----------------------------------------------------------------------===//

#include "Emit/BTFEmitter.h"
#include "CORE/Relocation.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
enum class AsmContents { Nothing, Unknown, Code };
} // namespace

/// Judges inline assembly by its first statement. Sizes would be exact, but
/// they are not known when the output is an assembly file.
static AsmContents classifyAsm(StringRef Text) {
  while (!(Text = Text.ltrim(" \t\r\n;")).empty()) {
    if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      continue;
    }
    if (Text.starts_with("#") || Text.starts_with("//")) {
      Text = Text.split('\n').second;
      continue;
    }
    // A word may hold operands, as the label `l0_${:uid}` does.
    size_t End = 0;
    while ((End = Text.find_first_of(" \t\r\n;:{", End)) != StringRef::npos &&
           Text[End] == '{')
      End = Text.find('}', End);
    StringRef Word = Text.take_front(End);
    Text = Text.substr(End).ltrim(" \t");
    if (Text.consume_front(":"))
      continue;
    // Of the directives, only the ways to spell out an instruction are certain.
    bool IsCode = !Word.starts_with(".") ||
                  is_contained({".byte", ".8byte", ".quad"}, Word);
    return IsCode ? AsmContents::Code : AsmContents::Unknown;
  }
  return AsmContents::Nothing;
}

MCSymbol *BTFEmitter::emitLabel() {
  MCSymbol *Label = Printer.OutContext.createTempSymbol();
  Printer.OutStreamer->emitLabel(Label);
  return Label;
}

void BTFEmitter::recordLine(const MCSymbol *Label, const DIFile *File,
                            unsigned Line, unsigned Column) {
  Current.Records->Lines.push_back(
      {Label, Sources.getLine(File, Line), Line, Column});
}

void BTFEmitter::recordEntry(const DILocation *Loc) {
  Current.HasEntryRecords = true;
  Current.Records->Functions.push_back({Current.Entry, Current.TypeId});
  if (Loc)
    recordLine(Current.Entry, Loc->getFile(), Loc->getLine(), Loc->getColumn());
  else if (const DISubprogram *SP = Current.F->getSubprogram())
    recordLine(Current.Entry, SP->getFile(), SP->getLine(), 0);
  else
    recordLine(Current.Entry, nullptr, 0, 0);
}

void BTFEmitter::beginFunction(const MachineFunction &MF) {
  Current = {};
  Current.F = &MF.getFunction();
  Current.Records =
      &Code[Printer.OutStreamer->getCurrentSectionOnly()->getName()];
  Current.Entry = emitLabel();
  Current.TypeId = Roots.addFunction(*Current.F);
}

void BTFEmitter::beginInstruction(const MachineInstr &MI) {
  Current.Instruction = &MI;
  if (MI.isMetaInstruction())
    return;
  if (MI.isInlineAsm()) {
    AsmContents Contents =
        classifyAsm(MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName());
    Current.MayHaveCode |= Contents != AsmContents::Nothing;
    if (Contents != AsmContents::Code)
      return;
  } else {
    for (const MachineOperand &Operand : MI.explicit_operands())
      if (Operand.isGlobal())
        Roots.addExternalFunctions(*Operand.getGlobal());
  }

  const DILocation *Loc = MI.getDebugLoc();
  if (Loc && !Loc->getLine())
    Loc = nullptr;
  if (!Current.HasEntryRecords)
    recordEntry(Loc);
  else if (Loc && Loc != Current.LastRecorded)
    recordLine(emitLabel(), Loc->getFile(), Loc->getLine(), Loc->getColumn());
  if (Loc)
    Current.LastRecorded = Loc;
}

MCOperand BTFEmitter::relocate(const Relocation &R) {
  BTFType *Root = Translator.get(R.Root);
  uint32_t TypeId = Table.add(Root);
  if (std::optional<std::string> Access =
          renumberAccess(Root, R.Access, R.isEnumerator()))
    Current.Records->Relocations.push_back(
        {emitLabel(), TypeId, std::move(*Access), R.Kind});
  else
    reportError(*Current.F, Current.Instruction->getDebugLoc(),
                "cannot relocate this access, because BTF cannot describe the "
                "member or enumerator; use a smaller local copy of the type");
  return MCOperand::createImm(R.isTypeId() ? TypeId : R.Value);
}

void BTFEmitter::endFunction() {
  if (Current.MayHaveCode && !Current.HasEntryRecords)
    recordEntry(nullptr);
}

void BTFEmitter::endModule() {
  // These get a symbol even if their last use is gone, and libbpf refuses a
  // symbol that has no type.
  for (const Function &F : M)
    if (F.hasExternalWeakLinkage())
      Roots.addExternalFunctions(F);
  Roots.addVariables(M);
  writeBTF(*Printer.OutStreamer, Table.finish(), Code);
}
