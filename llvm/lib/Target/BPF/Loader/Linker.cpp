//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function is appended where it is first met, depth first. The order matters,
// since the verifier treats jumps and calls that lead backwards differently.
//
//===----------------------------------------------------------------------===//

#include "Loader/Linker.h"
#include "Loader/Encoding.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Reference;
using model::Types;

namespace {
class Linker {
public:
  explicit Linker(const Context &Ctx) : Ctx(Ctx) {}
  model::Program link(unsigned Main);

private:
  void refuse(const Twine &Reason) {
    if (Result.LoadError.empty())
      Result.LoadError = Reason.str();
  }
  void append(unsigned Index);
  void appendWithCallees(unsigned Root);
  void appendExceptionCallback(const Function &Main);
  void encode(unsigned At, Reference &Target);

  const Context &Ctx;
  model::Program Result;
  /// From the object's numbers of functions to the program's.
  DenseMap<unsigned, unsigned> Numbers;
};
} // namespace

void Linker::append(unsigned Index) {
  const Function &F = Ctx.Functions[Index];
  unsigned Begin = Result.Code.size();
  Numbers[Index] = Result.Functions.size();
  append_range(Result.Code, F.Code);
  model::Subprogram &Header = Result.Functions.emplace_back(F.Header);
  Header.Begin = Begin;
  Header.End = Result.Code.size();
  for (const auto &[At, Line] : F.Lines)
    Result.Lines.emplace_back(Begin + At, Line);
  for (const auto &[At, Target] : F.References)
    for (unsigned &Entry : (Result.References[Begin + At] = Target).Targets)
      Entry += Begin;
  refuse(F.LoadError);
}

void Linker::appendWithCallees(unsigned Root) {
  SmallVector<unsigned> Waiting = {Root};
  while (!Waiting.empty()) {
    unsigned Index = Waiting.pop_back_val();
    if (Numbers.contains(Index))
      continue;
    append(Index);
    SmallVector<std::pair<unsigned, unsigned>> Calls;
    for (const auto &[At, Target] : Ctx.Functions[Index].References)
      if (Target.Is == Reference::Function)
        Calls.emplace_back(At, Target.Index);
    sort(Calls, std::greater<>());
    append_range(Waiting, make_second_range(Calls));
  }
}

void Linker::appendExceptionCallback(const Function &Main) {
  for (StringRef Name : Ctx.Own.getDeclTags(Main.Header.Type)) {
    if (!Name.consume_front("exception_callback:"))
      continue;
    if (Result.ExceptionCallback)
      return refuse("the program has more than one exception callback");
    auto Callback = find_if(Ctx.Functions, [&](const Function &F) {
      return F.Header.Name == Name && F.Header.IsGlobal && &F != &Main;
    });
    if (Callback == Ctx.Functions.end())
      return refuse("the exception callback '" + Name +
                    "' is not a global function");
    unsigned Index = Callback - Ctx.Functions.begin();
    appendWithCallees(Index);
    Result.ExceptionCallback = Numbers.at(Index);
  }
}

/// The index of a map stands in for its file descriptor.
void Linker::encode(unsigned At, Reference &Target) {
  Slot &First = Result.Code[At];
  bool IsCall = First.Opcode == CallOpcode;
  auto Set = [&](uint8_t Kind, int32_t Low, int32_t High = 0) {
    First.Src = Kind;
    First.Imm = Low;
    if (!IsCall)
      Result.Code[At + 1].Imm = High;
  };
  switch (Target.Is) {
  case Reference::Map:
    return Set(LoadsMap, Target.Index);
  case Reference::MapValue:
    return Set(LoadsMapValue, Target.Index, Target.Offset);
  case Reference::JumpTable:
    return Set(LoadsMapValue, 0);
  case Reference::Function:
    Target.Index = Numbers.at(Target.Index);
    return Set(IsCall ? uint8_t(CallsFunction) : uint8_t(LoadsFunction),
               Result.Functions[Target.Index].Begin - At - 1);
  case Reference::Kfunc:
  case Reference::KernelVariable:
    return Set(IsCall ? uint8_t(CallsKfunc) : uint8_t(LoadsKernelSymbol),
               Target.KernelType);
  case Reference::LoaderConstant:
  case Reference::TypeId:
  case Reference::Poison:
  case Reference::Undefined:
    return;
  }
}

/// The name of the structure that the first parameter points to.
static StringRef getContextName(const Types &Own, uint32_t Function) {
  ArrayRef<Types::Member> Parameters = Own[Own[Function].Referent].Members;
  if (Parameters.empty())
    return "";
  const Types::Type *T = &Own.stripped(Parameters[0].Type);
  while (T->isPointer())
    T = &Own.stripped(T->Referent);
  return T->Name;
}

static std::optional<ProgramKind>
findKind(const Context &Ctx, const Function &Main, StringRef Section) {
  for (const auto &[Pattern, Instead] : Ctx.Given.SectionRules)
    if (Pattern.match(Main.Header.Name) || Pattern.match(Section))
      return getProgramKind(Instead);
  if (std::optional<ProgramKind> Kind = getProgramKind(Section))
    return Kind;
  return guessProgramKind(Section, getContextName(Ctx.Own, Main.Header.Type));
}

static bool isUnderGPL(const ElfFile &File) {
  const ElfFile::Section *Section = File.find("license");
  return Section &&
         is_contained({"GPL", "GPL v2", "GPL and additional rights",
                       "Dual BSD/GPL", "Dual MIT/GPL", "Dual MPL/GPL"},
                      Section->Bytes.split('\0').first);
}

model::Program Linker::link(unsigned Index) {
  const Function &Main = Ctx.Functions[Index];
  Result.Name = Main.Header.Name;
  Result.Section = Ctx.File.Sections[Main.Header.Section].Name;
  // A question mark says that the program is not loaded by default.
  Result.Section.consume_front("?");
  Result.Kind = findKind(Ctx, Main, Result.Section);
  Result.DeclaredContext = getContextName(Ctx.Own, Main.Header.Type);
  Result.IsGPL = isUnderGPL(Ctx.File);
  Result.Order = Ctx.File.Order;
  Result.Maps = Ctx.Maps;
  Result.OwnTypes = Ctx.Own.size() > 1 ? &Ctx.Own : nullptr;
  Result.KernelTypes = Ctx.Given.KernelTypes;
  Result.OpsStruct = Main.OpsStruct;
  Result.OpsMember = Main.OpsMember;
  Result.LoadError = Ctx.LoadError;

  appendWithCallees(Index);
  appendExceptionCallback(Main);
  for (auto &[At, Target] : Result.References)
    encode(At, Target);
  return std::move(Result);
}

model::Program loader::linkProgram(const Context &Ctx, unsigned Main) {
  return Linker(Ctx).link(Main);
}
