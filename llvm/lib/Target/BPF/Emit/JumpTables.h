//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function's tables in `.jumptables`. The loader makes a map of each: it
// finds the table by a sized global symbol, and each entry is a byte offset
// from the start of the function's section.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EMIT_JUMPTABLES_H
#define LLVM_LIB_TARGET_BPF_EMIT_JUMPTABLES_H

#include "llvm/ADT/MapVector.h"

namespace llvm {
class AsmPrinter;
class BlockAddress;
class MCSymbol;

namespace bpf {

class JumpTables {
public:
  MCSymbol *getSwitchTable(AsmPrinter &Printer, unsigned Index);
  /// A table whose only entry is \p Label.
  MCSymbol *getLabelTable(AsmPrinter &Printer, const BlockAddress &Label);
  /// Emits the tables that the current function has asked for.
  void emit(AsmPrinter &Printer);

private:
  MCSymbol *getTable(AsmPrinter &Printer, ArrayRef<MCSymbol *> Entries,
                     const void *Key);

  struct Table {
    MCSymbol *Symbol = nullptr;
    SmallVector<MCSymbol *> Entries;
  };
  MapVector<const void *, Table> Tables;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EMIT_JUMPTABLES_H
