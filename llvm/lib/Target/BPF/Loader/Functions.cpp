//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cuts code into functions, and finds what each of their relocations means.
//
//===----------------------------------------------------------------------===//

#include "Loader/Context.h"
#include "Loader/Encoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Reference;

bool Function::isWideLoad(unsigned At) const {
  return Code[At].Opcode == WideLoadOpcode && At + 1 < Code.size();
}

bool Function::isCall(unsigned At) const {
  return Code[At].Opcode == CallOpcode;
}

void Function::setWideImmediate(unsigned At, uint64_t Value) {
  Code[At].Imm = Lo_32(Value);
  Code[At + 1].Imm = Hi_32(Value);
}

void Function::poison(unsigned At, const Twine &Missing) {
  for (unsigned End = At + 1 + isWideLoad(At); At != End; ++At) {
    Code[At] = {CallOpcode, 0, 0, 0, PoisonHelper};
    References[At] = {Reference::Poison, 0, 0, Missing.str()};
  }
}

Place Context::locate(unsigned Section, uint64_t Offset) {
  auto After = partition_point(Functions, [&](const Function &F) {
    return std::pair(F.Header.Section, F.Header.Address) <=
           std::pair(Section, Offset);
  });
  if (After == Functions.begin())
    return {};
  Function &F = After[-1];
  uint64_t At = (Offset - F.Header.Address) / SlotSize;
  if (F.Header.Section != Section || At >= F.Code.size())
    return {};
  return {&F, unsigned(At)};
}

/// Assembly and old compilers give a function neither a type nor a size.
static bool startsFunction(const ElfFile::Symbol &S) {
  return S.Type == ELF::STT_FUNC || (S.Type == ELF::STT_NOTYPE && !S.IsLocal);
}

static Error readSection(Context &Ctx, const ElfFile::Section &Section) {
  SmallVector<const ElfFile::Symbol *> Starts;
  for (unsigned Index : Section.Symbols) {
    const ElfFile::Symbol &S = Ctx.File.Symbols[Index];
    if (!startsFunction(S) || S.Value == Section.Size)
      continue;
    const ElfFile::Symbol *Last = Starts.empty() ? nullptr : Starts.back();
    if (Last && S.Value == Last->Value) {
      // Of two names for the same code, one with a size or a global one counts.
      if (std::pair(S.Size, !S.IsLocal) > std::pair(Last->Size, !Last->IsLocal))
        Starts.back() = &S;
    } else if (!Last || S.Value >= Last->Value + Last->Size) {
      Starts.push_back(&S);
    } else if (S.Type == ELF::STT_FUNC) {
      return createStringError("functions '" + Last->Name + "' and '" + S.Name +
                               "' overlap");
    }
  }

  for (auto [I, S] : enumerate(Starts)) {
    uint64_t Next = I + 1 < Starts.size() ? Starts[I + 1]->Value : Section.Size;
    uint64_t Size = S->Size ? S->Size : Next - S->Value;
    if (S->Value % SlotSize || Size % SlotSize)
      return createStringError("function '" + S->Name +
                               "' is not made of whole instructions");
    Function &F = Ctx.Functions.emplace_back();
    F.Header.Name = S->Name;
    F.Header.Section = S->Section;
    F.Header.Address = S->Value;
    F.IsHidden = S->IsHidden;
    F.IsLocal = S->IsLocal;
    F.Code.reserve(Size / SlotSize);
    for (uint64_t Offset = 0; Offset != Size; Offset += SlotSize)
      F.Code.push_back(Slot::read(
          Section.Bytes.bytes_begin() + S->Value + Offset, Ctx.File.Order));
  }
  return Error::success();
}

Error loader::readFunctions(Context &Ctx) {
  for (const ElfFile::Section &Section : Ctx.File.Sections)
    if (Section.IsCode)
      if (Error Failure = readSection(Ctx, Section))
        return Failure;
  return Error::success();
}

static void referToFunction(Context &Ctx, Place P, unsigned Section,
                            uint64_t Offset) {
  Place Callee = Ctx.locate(Section, Offset);
  if (!Callee.In || Callee.In->Header.Address != Offset)
    return P.In->refuse("'" + P.In->Header.Name +
                        "' refers to code where no function starts");
  Callee.In->IsCalled = true;
  P.In->References[P.At] = {Reference::Function,
                            unsigned(Callee.In - Ctx.Functions.data())};
}

static void referToExtern(Context &Ctx, Place P, unsigned Symbol) {
  auto [F, At] = P;
  Reference Target = Ctx.Externs.at(Symbol);
  if (Target.Is == Reference::Poison) {
    if (F->isCall(At))
      return F->poison(At, "the kernel function '" + Target.Name + "'");
    return F->setWideImmediate(At, 0);
  }
  if (F->isCall(At) && Target.Is != Reference::Kfunc &&
      Target.Is != Reference::Undefined)
    return Ctx.refuse("'" + F->Header.Name + "' calls the variable '" +
                      Ctx.File.Symbols[Symbol].Name + "'");
  F->References[At] = std::move(Target);
}

/// An entry is the offset of an instruction in the section of the function.
static void referToJumpTable(Context &Ctx, Place P,
                             const ElfFile::Symbol &Table) {
  StringRef Entries =
      Ctx.File.Sections[Table.Section].Bytes.substr(Table.Value, Table.Size);
  Reference Result = {Reference::JumpTable};
  for (; Entries.size() >= SlotSize; Entries = Entries.drop_front(SlotSize)) {
    uint64_t Offset = support::endian::read64(Entries.data(), Ctx.File.Order);
    Place Target = Ctx.locate(P.In->Header.Section, Offset);
    if (Target.In != P.In || Offset % SlotSize)
      return P.In->refuse("the jump table '" + Table.Name + "' leads out of '" +
                          P.In->Header.Name + "'");
    Result.Targets.push_back(Target.At);
  }
  if (Result.Targets.empty() || !Entries.empty())
    return P.In->refuse("a jump table of '" + P.In->Header.Name +
                        "' has a bad size");
  P.In->References[P.At] = std::move(Result);
}

static void relocate(Context &Ctx, Place P, unsigned Symbol) {
  auto [F, At] = P;
  const ElfFile::Symbol &S = Ctx.File.Symbols[Symbol];
  if (Ctx.Externs.contains(Symbol))
    return referToExtern(Ctx, P, Symbol);
  int64_t Addend = F->Code[At].Imm;
  if (F->isCall(At))
    return referToFunction(Ctx, P, S.Section,
                           S.Value + (Addend + 1) * SlotSize);

  const ElfFile::Section &Home = Ctx.File.Sections[S.Section];
  uint64_t Offset = S.Value + Addend;
  if (Home.IsCode)
    return referToFunction(Ctx, P, S.Section, Offset);
  if (Home.Name == ".jumptables")
    return referToJumpTable(Ctx, P, S);
  if (auto It = Ctx.DefinedMaps.find({S.Section, Offset});
      It != Ctx.DefinedMaps.end())
    F->References[At] = {Reference::Map, It->second};
  else if (auto It = Ctx.DataMaps.find(S.Section); It != Ctx.DataMaps.end())
    F->References[At] = {Reference::MapValue, It->second, int64_t(Offset)};
  else
    Ctx.refuse("'" + F->Header.Name + "' refers to " +
               (S.Name.empty() ? "data" : "'" + S.Name + "'") +
               " in section '" + Home.Name + "', which becomes no map");
}

/// A call within a section needs no relocation.
static void findNearCalls(Context &Ctx, Function &F) {
  for (auto [At, Call] : enumerate(F.Code))
    if (F.isCall(At) && Call.Src == CallsFunction && !F.References.contains(At))
      referToFunction(Ctx, {&F, unsigned(At)}, F.Header.Section,
                      F.Header.Address + (At + 1 + Call.Imm) * SlotSize);
}

Error loader::relocateCode(Context &Ctx) {
  for (auto [Index, Section] : enumerate(Ctx.File.Sections))
    for (auto [Offset, Symbol] : Section.Relocations) {
      Place P = Ctx.locate(Index, Offset);
      if (!P.In)
        continue;
      if (P.In->isCall(P.At) || P.In->isWideLoad(P.At))
        relocate(Ctx, P, Symbol);
      else
        return createStringError(
            "instruction " + Twine(P.At) + " of '" + P.In->Header.Name +
            "' has a relocation, but is neither a call nor a 64-bit load");
    }
  for (Function &F : Ctx.Functions)
    findNearCalls(Ctx, F);
  return Error::success();
}

/// Tells the programs that a structure of operations points to what they are.
static void readOperation(Context &Ctx, const ElfFile::Section &Section,
                          ElfFile::Relocation Pointer) {
  const ElfFile::Symbol &S = Ctx.File.Symbols[Pointer.Symbol];
  StringRef Addend = Section.Bytes.substr(Pointer.Offset, SlotSize);
  if (Addend.size() != SlotSize)
    return;
  Function *F =
      Ctx.locate(S.Section, S.Value + support::endian::read64(Addend.data(),
                                                              Ctx.File.Order))
          .In;
  if (!F)
    return Ctx.refuse("section '" + Section.Name +
                      "' has a pointer to something that is no program");
  for (const model::Types::Member &Variable : Ctx.getVariables(Section.Name)) {
    const model::Types::Type &Ops =
        Ctx.Own.stripped(Ctx.Own[Variable.Type].Referent);
    for (const model::Types::Member &M : Ops.Members)
      if (Ops.isRecord() && F->OpsStruct.empty() &&
          Variable.BitOffset + M.BitOffset == Pointer.Offset * 8) {
        F->OpsStruct = model::dropFlavour(Ops.Name);
        F->OpsMember = M.Name;
      }
  }
}

static void checkOperation(const model::Types &Kernel, Function &F) {
  // A structure that the kernel lacks may be a module's.
  uint32_t Ops = Kernel.find(F.OpsStruct, BTF::BTF_KIND_STRUCT);
  if (Ops && none_of(Kernel[Ops].Members, [&](const model::Types::Member &M) {
        return M.Name == F.OpsMember;
      }))
    F.refuse("the kernel's '" + F.OpsStruct + "' has no member '" +
             F.OpsMember + "'");
}

void loader::readOperations(Context &Ctx) {
  for (const ElfFile::Section &Section : Ctx.File.Sections)
    if (Section.holdsOperations())
      for (ElfFile::Relocation Pointer : Section.Relocations)
        readOperation(Ctx, Section, Pointer);
  for (Function &F : Ctx.Functions)
    if (Ctx.Given.KernelTypes && !F.OpsStruct.empty())
      checkOperation(*Ctx.Given.KernelTypes, F);
}
