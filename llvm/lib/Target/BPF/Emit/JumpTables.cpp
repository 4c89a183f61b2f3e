//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function's tables in `.jumptables`.
//
//===----------------------------------------------------------------------===//

#include "Emit/JumpTables.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using namespace llvm::bpf;

MCSymbol *JumpTables::getTable(AsmPrinter &Printer,
                               ArrayRef<MCSymbol *> Entries, const void *Key) {
  Table &Found = Tables[Key];
  if (!Found.Symbol) {
    Found.Symbol = Printer.OutContext.getOrCreateSymbol(
        "BPF.JT." + Twine(Printer.getFunctionNumber()) + "." +
        Twine(Tables.size() - 1));
    Found.Entries.assign(Entries);
  }
  return Found.Symbol;
}

MCSymbol *JumpTables::getSwitchTable(AsmPrinter &Printer, unsigned Index) {
  const MachineJumpTableEntry &Switch =
      Printer.MF->getJumpTableInfo()->getJumpTables()[Index];
  return getTable(
      Printer,
      map_to_vector(Switch.MBBs, std::mem_fn(&MachineBasicBlock::getSymbol)),
      &Switch);
}

MCSymbol *JumpTables::getLabelTable(AsmPrinter &Printer,
                                    const BlockAddress &Label) {
  return getTable(Printer, Printer.GetBlockAddressSymbol(&Label), &Label);
}

void JumpTables::emit(AsmPrinter &Printer) {
  constexpr unsigned EntryBytes = 8;
  if (Tables.empty())
    return;
  MCContext &Context = Printer.OutContext;
  MCStreamer &Out = *Printer.OutStreamer;
  const MCSymbol *SectionStart = Printer.MF->getSection()->getBeginSymbol();
  Out.pushSection();
  Out.switchSection(Context.getELFSection(".jumptables", ELF::SHT_PROGBITS, 0));
  for (const Table &T : make_second_range(Tables)) {
    Out.emitSymbolAttribute(T.Symbol, MCSA_Global);
    Out.emitSymbolAttribute(T.Symbol, MCSA_ELF_TypeObject);
    Out.emitLabel(T.Symbol);
    for (const MCSymbol *Entry : T.Entries)
      Printer.emitLabelDifference(Entry, SectionStart, EntryBytes);
    Out.emitELFSize(
        T.Symbol,
        MCConstantExpr::create(
            static_cast<int64_t>(T.Entries.size()) * EntryBytes, Context));
  }
  Out.popSection();
  Tables.clear();
}
