//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every section of an object starts at address 0, so scopes are looked up by
// section too, which DWARFContext's own search does not do.
//
//===----------------------------------------------------------------------===//

#include "Explain/Sources.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::explain;

Sources::Sources(MemoryBufferRef Object) : Object(Object) {}
Sources::~Sources() = default;

Place Sources::getPlace(const model::Program &Code, unsigned At) {
  Place Found = {"", Code.Functions[Code.getFunctionAt(At)].Name.str()};
  if (const model::SourceLine *Line = Code.getLineAt(At))
    Found = {Line->File.str(), Found.Function, Line->Line, Line->Column,
             Line->Text.rtrim().str()};
  return Found;
}

static object::SectionedAddress getAddress(const model::Program &Code,
                                           unsigned At) {
  const model::Subprogram &F = Code.Functions[Code.getFunctionAt(At)];
  return {F.Address + uint64_t(At - F.Begin) * SlotSize, F.Section};
}

static bool contains(const DWARFAddressRange &Range,
                     object::SectionedAddress Address) {
  return Range.SectionIndex == Address.SectionIndex &&
         Range.LowPC <= Address.Address && Address.Address < Range.HighPC;
}

/// DWARFDie::children() runs past the end of a damaged list.
static SmallVector<DWARFDie> getChildren(DWARFDie Parent) {
  SmallVector<DWARFDie> Children;
  for (DWARFDie Child = Parent.getFirstChild(); Child && !Child.isNULL();
       Child = Child.getSibling())
    Children.push_back(Child);
  return Children;
}

static void addScopes(DWARFDie Outer, object::SectionedAddress Address,
                      SmallVectorImpl<DWARFDie> &Scopes) {
  for (DWARFDie Inner : getChildren(Outer)) {
    if (Inner.getTag() == dwarf::DW_TAG_namespace)
      addScopes(Inner, Address, Scopes);
    if (!Inner.isSubroutineDIE() &&
        Inner.getTag() != dwarf::DW_TAG_lexical_block)
      continue;
    auto Ranges = expectedToOptional(Inner.getAddressRanges());
    if (Ranges && any_of(*Ranges, [&](const DWARFAddressRange &Range) {
          return contains(Range, Address);
        })) {
      Scopes.push_back(Inner);
      return addScopes(Inner, Address, Scopes);
    }
  }
}

SmallVector<DWARFDie, 4> Sources::getScopes(const model::Program &Code,
                                            unsigned At) {
  SmallVector<DWARFDie, 4> Scopes;
  if (!File) {
    if (errorToBool(
            object::ObjectFile::createELFObjectFile(Object).moveInto(File)))
      return Scopes;
    Dwarf = DWARFContext::create(*File,
                                 DWARFContext::ProcessDebugRelocations::Process,
                                 nullptr, "", consumeError, consumeError);
  }
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf->compile_units()) {
    if (DWARFDie Root = Unit->getUnitDIE(false))
      addScopes(Root, getAddress(Code, At), Scopes);
    if (!Scopes.empty())
      break;
  }
  return Scopes;
}

std::vector<Note> Sources::getInlinedCalls(const model::Program &Code,
                                           unsigned At) {
  std::vector<Note> Calls;
  SmallVector<DWARFDie, 4> Scopes = getScopes(Code, At);
  for (DWARFDie Scope : reverse(Scopes)) {
    if (Scope.getTag() != dwarf::DW_TAG_inlined_subroutine)
      continue;
    Note &Call = Calls.emplace_back();
    Call.Text = StringRef(Scope.getShortName());
    uint32_t FileIndex, Unused;
    Scope.getCallerFrame(FileIndex, Call.Where.Line, Call.Where.Column, Unused);
    DWARFUnit *Unit = Scope.getDwarfUnit();
    if (const DWARFDebugLine::LineTable *Lines =
            Dwarf->getLineTableForUnit(Unit))
      Lines->getFileNameByIndex(
          FileIndex, Unit->getCompilationDir(),
          DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
          Call.Where.File);
  }
  return Calls;
}

std::string Sources::getVariable(const model::Program &Code, unsigned At,
                                 unsigned Register) {
  auto IsHere = [&](const DWARFLocationExpression &Location) {
    return (!Location.Range ||
            contains(*Location.Range, getAddress(Code, At))) &&
           Location.Expr.size() == 1 &&
           Location.Expr[0] == dwarf::DW_OP_reg0 + Register;
  };
  SmallVector<DWARFDie, 4> Scopes = getScopes(Code, At);
  for (DWARFDie Scope : reverse(Scopes)) {
    SmallVector<DWARFDie> Variables = getChildren(Scope);
    for (DWARFDie Variable : reverse(Variables)) {
      // Such names are those of the temporaries of macros.
      StringRef Name = Variable.getShortName();
      if (Name.empty() || Name.starts_with("__"))
        continue;
      auto Locations =
          expectedToOptional(Variable.getLocations(dwarf::DW_AT_location));
      if (Locations && any_of(*Locations, IsHere))
        return Name.str();
    }
  }
  return "";
}
