//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes a module's functions, variables and data sections.
//
//===----------------------------------------------------------------------===//

#include "BTF/Declarations.h"
#include "BTF/Names.h"
#include "CORE/DebugTypes.h"
#include "Kernel/Limits.h"
#include "Kernel/Symbols.h"
#include "Support/LoweredSignatures.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::BTF;

/// Returns the function's debug info if that has a prototype, which line tables
/// alone do not.
static const DISubprogram *getPrototyped(const Function &F) {
  const DISubprogram *SP = F.getSubprogram();
  return SP && SP->getType() && SP->getType()->getTypeArray().size() ? SP
                                                                     : nullptr;
}

static bool isRecord(const DIType *Ty) {
  Ty = getUnderlyingType(Ty);
  return isa_and_present<DICompositeType>(Ty) &&
         Ty->getTag() != dwarf::DW_TAG_enumeration_type;
}

/// Whether the kernel would refuse \p F, or misread its registers, if it were
/// described as its source declares it.
static bool needsLoweredPrototype(const Function &F, const DISubprogram &SP) {
  if (F.hasFnAttribute(ChangedResult) ||
      any_of(F.args(), [](const Argument &Arg) {
        return Arg.hasAttribute(AddedParameter);
      }))
    return true;
  auto Parameters = drop_begin(SP.getType()->getTypeArray());
  // The optimizer may have removed parameters, or the dots.
  if (F.hasLocalLinkage())
    return range_size(Parameters) > NumArgumentRegisters ||
           is_contained(Parameters, nullptr);
  // `void f(struct s x) {}` is there only to put the struct in BTF.
  if (!F.isDeclaration() && F.hasDefaultVisibility() && F.use_empty() &&
      F.getReturnType()->isVoidTy() &&
      all_of(F.args(), std::mem_fn(&Argument::use_empty)))
    return false;
  // The verifier takes no struct by value, but does take its bits. It gives
  // each parameter one register.
  auto IsWide = [](const Argument &Arg) {
    return Arg.getType()->isIntegerTy(128);
  };
  return !F.hasSection() && !F.isVarArg() &&
         (any_of(SP.getType()->getTypeArray(), isRecord) ||
          any_of(F.args(), IsWide)) &&
         none_of(F.args(), [](const Argument &Arg) {
           return Arg.hasPassPointeeByValueCopyAttr();
         });
}

/// Rewrites \p Prototype to have one entry for each of the registers of \p F.
/// Returns the new place of each of the source's parameters that has stayed.
SmallDenseMap<unsigned, unsigned>
Declarations::lowerPrototype(BTFType &Prototype, const Function &F,
                             const DISubprogram &SP) {
  const DataLayout &DL = F.getDataLayout();
  auto Types = SP.getType()->getTypeArray();
  auto Fits = [&](const DIType *Declared, Type *Ty) {
    const DIType *Plain = getUnderlyingType(Declared);
    return Plain && !isRecord(Plain) && Ty->isSized() &&
           Plain->getSizeInBits() <= 64 &&
           (Ty->isPointerTy() == isa<DIDerivedType>(Plain));
  };
  // A loader may look for these structs, which stock would have described.
  for (const DIType *Declared : Types)
    if (!F.hasLocalLinkage() && isRecord(Declared))
      Table.add(Translator.get(Declared));
  BTFType *SourceResult = Prototype.Target;
  // A scalar result stays even if it is unused: the verifier allows a tail call
  // only in a function that has one.
  bool IsScalar =
      Types[0] && !isRecord(Types[0]) && TypeTranslator::getSize(Types[0]) <= 8;
  if (F.hasFnAttribute(ChangedResult) || !IsScalar)
    Prototype.Target = F.getReturnType()->isSized()
                           ? getTypeFromIR(F.getReturnType(), DL)
                           : nullptr;

  SmallDenseMap<unsigned, unsigned> Places;
  auto Source = std::exchange(Prototype.Entries, {});
  bool KeepsOrder = SP.getType()->getCC() != dwarf::DW_CC_nocall;
  unsigned Next = 0;
  for (const Argument &Arg : F.args()) {
    if (Arg.hasAttribute(AddedParameter)) {
      StringRef Name = F.getAttributes()
                           .getParamAttr(Arg.getArgNo(), AddedParameter)
                           .getValueAsString();
      uint64_t Bytes = F.getParamDereferenceableOrNullBytes(Arg.getArgNo());
      BTFType *Pointee = Name == ResultParameter ? SourceResult
                         : Bytes                 ? Translator.createBytes(Bytes)
                                                 : nullptr;
      Prototype.Entries.push_back(
          {Name, Pointee ? Translator.create(BTF_KIND_PTR, "", Pointee)
                         : Translator.getVoidPointer()});
      Next += Name != ResultParameter;
      continue;
    }
    // An empty struct is not passed.
    while (Next < Source.size() && isRecord(Types[Next + 1]) &&
           !TypeTranslator::getSize(Types[Next + 1]))
      ++Next;
    bool IsKnown = KeepsOrder && Next < Source.size();
    if (IsKnown)
      Places[Next] = Prototype.Entries.size();
    uint64_t Bytes = DL.getTypeAllocSize(Arg.getType()).getKnownMinValue();
    if (IsKnown && Fits(Types[Next + 1], Arg.getType()))
      Prototype.Entries.push_back(Source[Next]);
    else if (Bytes <= 8)
      Prototype.Entries.push_back({"", getTypeFromIR(Arg.getType(), DL)});
    else
      Prototype.Entries.append(divideCeil(Bytes, 8),
                               {"", Translator.getUnsigned(8)});
    ++Next;
  }
  return Places;
}

BTFType *Declarations::describeFromDebugInfo(const Function &F,
                                             const DISubprogram &SP) {
  // Loaders and linkers find a function that is not local by its symbol.
  StringRef Name = F.hasLocalLinkage() && !SP.getName().empty()
                       ? SP.getName()
                       : Printer.getSymbol(&F)->getName();
  BTFType *Prototype = Translator.createPrototype(*SP.getType());
  BTFType *Func = Translator.create(BTF_KIND_FUNC, Name, Prototype);

  auto Parameters = findParameters(F, Prototype->Entries.size());
  std::optional<SmallDenseMap<unsigned, unsigned>> Places;
  if (needsLoweredPrototype(F, SP))
    Places = lowerPrototype(*Prototype, F, SP);
  for (auto [Index, Parameter] : enumerate(Parameters)) {
    if (!Parameter || (Places && !Places->contains(Index)))
      continue;
    unsigned Place = Places ? Places->at(Index) : Index;
    BTFEntry &Entry = Prototype->Entries[Place];
    if (!Entry.Type)
      continue;
    if (!F.isDeclaration())
      Entry.Name = Parameter->getName();
    Translator.addDeclTags(*Func, Parameter->getAnnotations(), Place);
  }
  Translator.addDeclTags(*Func, SP.getAnnotations());
  return Func;
}

BTFType *Declarations::getTypeFromIR(Type *Ty, const DataLayout &DL) {
  if (Ty->isPointerTy())
    return Translator.getVoidPointer();
  return Translator.getUnsigned(DL.getTypeAllocSize(Ty).getKnownMinValue());
}

BTFType *Declarations::describeFromIR(const Function &F) {
  BTFType *Prototype = Translator.create(BTF_KIND_FUNC_PROTO);
  auto Describe = [&](Type *Ty) {
    return Ty->isSized() ? getTypeFromIR(Ty, F.getDataLayout()) : nullptr;
  };
  Prototype->Target = Describe(F.getReturnType());
  for (const Argument &Arg : F.args())
    if (BTFType *Ty = Describe(Arg.getType()))
      Prototype->Entries.push_back({"", Ty});
  return Translator.create(BTF_KIND_FUNC, Printer.getSymbol(&F)->getName(),
                           Prototype);
}

/// The kernel refuses a definition with a nameless parameter.
void Declarations::nameParameters(BTFType &Prototype) {
  for (auto [Index, Entry] : enumerate(Prototype.Entries))
    if (Entry.Type && Entry.Name.empty())
      Entry.Name = Names.save("__arg" + Twine(Index + 1));
}

uint32_t Declarations::addFunction(const Function &F) {
  const DISubprogram *SP = getPrototyped(F);
  BTFType *Func = SP ? describeFromDebugInfo(F, *SP) : describeFromIR(F);
  // The verifier checks a global function against its prototype alone. One made
  // up from IR says too little for that.
  Func->Detail = SP && !F.hasLocalLinkage() ? FUNC_GLOBAL : FUNC_STATIC;
  nameParameters(*Func->Target);
  return Table.add(Func);
}

void Declarations::addExternalFunction(const Function &F) {
  // The code generator declares this kernel function itself.
  bool IsTrap = F.getName() == TrapFunction;
  const DISubprogram *SP = getPrototyped(F);
  if (!SP && !IsTrap && !F.hasFnAttribute(DeclaredByCompiler))
    return;
  BTFType *Func = SP ? describeFromDebugInfo(F, *SP) : describeFromIR(F);
  Func->Detail = FUNC_EXTERN;
  Func->NamesSymbol = true;
  Table.add(Func);
  if (F.hasSection() || IsTrap)
    place(Func, F,
          F.hasSection() ? F.getSection() : StringRef(KernelSymbolSection), 0);
}

void Declarations::addExternalFunctions(const Constant &C) {
  if (isa<ConstantData>(C) || !Searched.insert(&C).second)
    return;
  if (const auto *F = dyn_cast<Function>(&C); F && F->isDeclarationForLinker())
    return addExternalFunction(*F);
  if (isa<ConstantAggregate, ConstantExpr>(C))
    for (const Value *Operand : C.operands())
      addExternalFunctions(*cast<Constant>(Operand));
}

BTFType &Declarations::getSection(StringRef Name) {
  BTFType *&Section = Sections[Name];
  if (!Section)
    Section = Translator.create(BTF_KIND_DATASEC, Name);
  return *Section;
}

void Declarations::place(BTFType *Declaration, const GlobalValue &GV,
                         StringRef Section, uint64_t Bytes) {
  SmallVectorImpl<BTFEntry> &Entries = getSection(Section).Entries;
  if (Entries.size() == MAX_VLEN)
    return;
  BTFEntry &Entry = Entries.emplace_back();
  Entry.Type = Declaration;
  Entry.Size = Bytes;
  Entry.Symbol = Printer.getSymbol(&GV);
}

void Declarations::addVariable(const GlobalVariable &GV) {
  bool IsExtern = GV.isDeclarationForLinker();
  StringRef Section = IsExtern ? GV.getSection()
                               : Printer.getObjFileLowering()
                                     .SectionForGlobal(&GV, Printer.TM)
                                     ->getName();
  Type *Stored = GV.getValueType();
  uint64_t Bytes =
      Stored->isSized() ? GV.getDataLayout().getTypeAllocSize(Stored) : 0;
  // Without a DATASEC, libbpf's skeleton would have no .rodata to load.
  if (Section == SettingSection && !IsExtern && Bytes)
    getSection(Section);

  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  GV.getDebugInfo(Descriptions);
  if (Descriptions.empty() || GV.hasPrivateLinkage())
    return;
  const DIGlobalVariable &Variable = *Descriptions.front()->getVariable();
  const DIType *Declared = Variable.getType();

  // A common variable is in no section, and so can be no VAR.
  if (GV.hasCommonLinkage()) {
    Table.add(Translator.getSized(Declared, Bytes));
    return;
  }

  MCSymbol *Symbol = Printer.getSymbol(&GV);
  BTFType *Var = Translator.create(BTF_KIND_VAR, Symbol->getName());
  Translator.addDeclTags(*Var, Variable.getAnnotations());
  if (IsExtern) {
    Var->Detail = VAR_GLOBAL_EXTERNAL;
    Var->Target = Translator.get(Declared);
    // libbpf wants the symbol even if the last use has been optimized away.
    if (!GV.hasExternalWeakLinkage())
      Printer.OutStreamer->emitSymbolAttribute(Symbol, MCSA_Global);
  } else {
    Var->Detail = GV.hasLocalLinkage() ? VAR_STATIC : VAR_GLOBAL_ALLOCATED;
    // The optimizer may have split the variable, or shrunk it to a flag.
    Var->Target = TypeTranslator::getSize(Declared) > Bytes
                      ? getTypeFromIR(Stored, GV.getDataLayout())
                      : Translator.getSized(Declared, Bytes);
  }
  bool IsMap = Section.starts_with(MapSection);
  Var->NamesSymbol = IsExtern || IsMap;
  if (IsMap)
    Table.addMapDefinition(Var->Target);
  Table.add(Var);

  // The kernel refuses an empty entry, and libbpf cannot find the offset of a
  // global that had to be respelled.
  bool CanPlace =
      Var->NamesSymbol ||
      (Bytes && (GV.hasLocalLinkage() || isValidIdentifier(Var->Name)));
  if (CanPlace && !Section.empty())
    place(Var, GV, Section, Bytes);
}

void Declarations::addVariables(const Module &M) {
  for (const GlobalVariable &GV : M.globals()) {
    if (GV.hasAppendingLinkage() || GV.getSection() == "llvm.metadata")
      continue;
    addVariable(GV);
    if (!GV.isDeclarationForLinker())
      addExternalFunctions(*GV.getInitializer());
  }
  for (auto [Name, Section] : Sections)
    Table.add(Section);
}
