//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows the assembly printer through a module, and notes for BTF where
// functions, source lines and CO-RE relocations lie in the code.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EMIT_BTFEMITTER_H
#define LLVM_LIB_TARGET_BPF_EMIT_BTFEMITTER_H

#include "BTF/Declarations.h"
#include "BTF/Writer.h"
#include "llvm/MC/MCInst.h"

namespace llvm {
class MachineFunction;
class MachineInstr;

namespace bpf {
struct Relocation;

class BTFEmitter {
public:
  BTFEmitter(AsmPrinter &Printer, const Module &M) : Printer(Printer), M(M) {}

  /// Call after the function's label.
  void beginFunction(const MachineFunction &MF);
  /// Call before each instruction and each block of inline assembly.
  void beginInstruction(const MachineInstr &MI);
  /// Records that the next instruction to be emitted carries \p R, and returns
  /// the value that it must hold.
  MCOperand relocate(const Relocation &R);
  void endFunction();
  /// Writes the sections.
  void endModule();

private:
  MCSymbol *emitLabel();
  void recordLine(const MCSymbol *Label, const DIFile *File, unsigned Line,
                  unsigned Column);
  void recordEntry(const DILocation *Loc);

  AsmPrinter &Printer;
  const Module &M;
  TypeTranslator Translator;
  TypeTable Table{Translator};
  Declarations Roots{Printer, Translator, Table};
  SourceFiles Sources;
  RecordsBySection Code;

  struct FunctionState {
    const Function *F = nullptr;
    CodeRecords *Records = nullptr;
    const MCSymbol *Entry = nullptr;
    uint32_t TypeId = 0;
    const MachineInstr *Instruction = nullptr;
    const DILocation *LastRecorded = nullptr;
    bool MayHaveCode = false;
    bool HasEntryRecords = false;
  } Current;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EMIT_BTFEMITTER_H
