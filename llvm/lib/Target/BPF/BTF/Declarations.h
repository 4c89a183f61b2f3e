//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes a module's functions, variables and data sections, which are the
// roots of the type graph.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_DECLARATIONS_H
#define LLVM_LIB_TARGET_BPF_BTF_DECLARATIONS_H

#include "BTF/TypeTable.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/StringSaver.h"
#include <map>

namespace llvm {
class AsmPrinter;
class Constant;
class Function;
class GlobalValue;
class GlobalVariable;
class Module;

namespace bpf {

class Declarations {
public:
  Declarations(AsmPrinter &Printer, TypeTranslator &Translator,
               TypeTable &Table)
      : Printer(Printer), Translator(Translator), Table(Table) {}

  /// Returns the id of the FUNC for a definition.
  uint32_t addFunction(const Function &F);
  /// Describes the external functions that \p C refers to.
  void addExternalFunctions(const Constant &C);
  /// Describes all variables, and then the sections. Comes last.
  void addVariables(const Module &M);

private:
  BTFType *describeFromDebugInfo(const Function &F, const DISubprogram &SP);
  SmallDenseMap<unsigned, unsigned>
  lowerPrototype(BTFType &Prototype, const Function &F, const DISubprogram &SP);
  BTFType *describeFromIR(const Function &F);
  BTFType *getTypeFromIR(Type *Ty, const DataLayout &DL);
  void nameParameters(BTFType &Prototype);
  void addExternalFunction(const Function &F);
  void addVariable(const GlobalVariable &GV);
  BTFType &getSection(StringRef Name);
  void place(BTFType *Declaration, const GlobalValue &GV, StringRef Section,
             uint64_t Bytes);

  AsmPrinter &Printer;
  TypeTranslator &Translator;
  TypeTable &Table;
  SmallPtrSet<const Constant *, 16> Searched;
  std::map<StringRef, BTFType *> Sections;
  BumpPtrAllocator NameStorage;
  UniqueStringSaver Names{NameStorage};
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BTF_DECLARATIONS_H
