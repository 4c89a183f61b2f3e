//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Joins objects into one: sections of the same name one after another, one
// symbol for each global name, and one table of types.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Link.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::bpf::link;

namespace {
/// Where a section of an input is in the output.
struct Piece {
  unsigned Section = 0;
  uint64_t Offset = 0;
};

class Merger {
public:
  Merger(ArrayRef<Object> Objects, StringPool &Strings, bool IsPartial);
  void add(Object &Input);
  Object finish();

private:
  Piece addSection(const Section &S);
  std::string makeUnique(StringRef Name);
  unsigned addLocal(Symbol S);
  unsigned addGlobal(const Symbol &Own, const Symbol &Moved);
  unsigned addSymbol(const Symbol &Own);
  void moveJumpTable(const Symbol &Table, uint64_t Distance);
  void addRelocations(const Section &S, Piece Place,
                      ArrayRef<unsigned> Indices);
  bool isRedundant(const TypeRecord &Declaration);
  uint64_t getOffset(uint32_t SectionName) const;
  void moveVariables(TypeInfo &Info) const;
  void addTypes(TypeInfo &Info);

  StringPool &Strings;
  Object Output;
  StringMap<unsigned> SectionIndices, GlobalIndices;
  DenseMap<unsigned, unsigned> SectionSymbols;
  /// The symbol of an input that each global name means.
  StringMap<const Symbol *> Prevailing;
  StringSet<> TakenNames, DeclaredExterns, KernelSymbols;
  /// Weak symbols that are null.
  StringSet<> Absent;
  /// The entries of each DATASEC, by its name.
  MapVector<uint32_t, SmallVector<BTF::BTFDataSec>> Variables;

  // Of the current input.
  const Object *Current = nullptr;
  std::vector<Piece> Pieces;
  StringMap<std::string> NewNames;
  StringSet<> OwnKernelSymbols;
  SmallVector<const Symbol *> OverriddenVariables;
};
} // namespace

static unsigned getStrength(const Symbol &S) {
  return 2 * S.isDefined() + (S.Binding != ELF::STB_WEAK);
}

Merger::Merger(ArrayRef<Object> Objects, StringPool &Strings, bool IsPartial)
    : Strings(Strings) {
  Output.Order = Objects.front().Order;
  for (const Object &Input : Objects)
    for (const Symbol &S : Input.Symbols) {
      if (S.isLocal())
        continue;
      TakenNames.insert(S.Name);
      const Symbol *&Best = Prevailing[S.Name];
      if (!Best || getStrength(S) > getStrength(*Best))
        Best = &S;
    }
  for (const Object &Input : Objects)
    KernelSymbols.insert_range(Input.Info.findKernelSymbols(Strings).keys());
  for (const auto &[Name, Best] : Prevailing)
    if (!IsPartial && !getStrength(*Best) && !KernelSymbols.contains(Name))
      Absent.insert(Name);
  // Without BTF, such a symbol may be the kernel's.
  for (const Object &Input : Objects)
    if (Input.Info.Types.size() == 1)
      for (const Symbol &S : Input.Symbols)
        Absent.erase(S.Name);
}

Piece Merger::addSection(const Section &S) {
  if (S.Type == ELF::SHT_NULL)
    return {};
  auto [It, IsNew] = SectionIndices.try_emplace(S.Name, Output.Sections.size());
  if (IsNew) {
    Output.Sections.emplace_back(S).Relocations.clear();
    return {It->second, 0};
  }
  Section &Whole = Output.Sections[It->second];
  if (Whole.Type != S.Type || (Whole.Flags ^ S.Flags) & ELF::SHF_EXECINSTR)
    fail(Current->Name + ": section '" + S.Name +
         "' has another kind of contents in an earlier file");
  if (holdsOneValue(S.Name)) {
    if (Whole.Bytes != S.Bytes)
      fail(Current->Name + ": its " + S.Name +
           " differs from that of an earlier file");
    return {It->second, 0};
  }
  // Loaders move each function, and would take padding for instructions.
  uint64_t Offset =
      alignTo(Whole.Size, S.Flags & ELF::SHF_EXECINSTR ? 8 : S.Alignment);
  Whole.Flags |= S.Flags;
  Whole.Alignment = std::max(Whole.Alignment, S.Alignment);
  Whole.Size = Offset + S.Size;
  if (S.Type != ELF::SHT_NOBITS) {
    Whole.Bytes.resize(Offset);
    Whole.Bytes += S.Bytes;
  }
  return {It->second, Offset};
}

/// Loaders and skeletons tell static functions and variables apart by name.
std::string Merger::makeUnique(StringRef Name) {
  std::string Unique = Name.str();
  for (unsigned Number = 2; !TakenNames.insert(Unique).second; ++Number)
    Unique = (Name + "_" + Twine(Number)).str();
  return NewNames[Name] = Unique;
}

unsigned Merger::addLocal(Symbol S) {
  unsigned Index = Output.Symbols.size();
  if (S.Type == ELF::STT_SECTION) {
    auto [It, IsNew] = SectionSymbols.try_emplace(S.Section, Index);
    if (!IsNew)
      return It->second;
    S.Value = 0;
  } else if (S.Type == ELF::STT_FUNC || S.Type == ELF::STT_OBJECT) {
    S.Name = makeUnique(S.Name);
  }
  S.Binding = ELF::STB_LOCAL;
  Output.Symbols.push_back(std::move(S));
  return Index;
}

unsigned Merger::addGlobal(const Symbol &Own, const Symbol &Moved) {
  auto [It, IsNew] = GlobalIndices.try_emplace(Own.Name, Output.Symbols.size());
  unsigned Index = It->second;
  if (IsNew)
    Output.Symbols.emplace_back();
  // libbpf verifies a function that any file hides as if it were static.
  uint8_t Visibility =
      std::max(Output.Symbols[Index].Visibility, Own.Visibility);
  if (Prevailing.lookup(Own.Name) == &Own)
    Output.Symbols[Index] = Moved;
  else if (Own.isDefined() && Own.Type == ELF::STT_FUNC)
    // Its code stays, and must belong to some function.
    addLocal(Moved);
  else if (Own.isDefined())
    OverriddenVariables.push_back(&Own);
  Output.Symbols[Index].Visibility = Visibility;
  return Index;
}

unsigned Merger::addSymbol(const Symbol &Own) {
  Symbol Moved = Own;
  if (Own.Section != ELF::SHN_ABS) {
    Moved.Section = Pieces[Own.Section].Section;
    Moved.Value += Pieces[Own.Section].Offset;
  }
  if (!Own.isLocal())
    return Absent.contains(Own.Name) ? 0 : addGlobal(Own, Moved);
  return Moved.isDefined() ? addLocal(Moved) : 0;
}

/// The entries are offsets in the section that uses the table, and have no
/// relocations.
void Merger::moveJumpTable(const Symbol &Table, uint64_t Distance) {
  constexpr unsigned EntrySize = 8;
  for (uint64_t Index : seq(Table.Size / EntrySize))
    addToAddend(Output.Sections[Table.Section],
                {Table.Value + Index * EntrySize, ELF::R_BPF_64_ABS64, 0},
                Distance, Output.Order);
}

void Merger::addRelocations(const Section &S, Piece Place,
                            ArrayRef<unsigned> Indices) {
  Section &Whole = Output.Sections[Place.Section];
  DenseSet<unsigned> MovedTables;
  for (const Relocation &R : S.Relocations) {
    if (any_of(OverriddenVariables, [&](const Symbol *Gone) {
          return Gone->Section == size_t(&S - Current->Sections.data()) &&
                 R.Offset - Gone->Value < Gone->Size;
        }))
      continue;
    Relocation Moved{Place.Offset + R.Offset, R.Type, Indices[R.Symbol]};
    const Symbol &Target = Current->Symbols[R.Symbol];
    if (!Target.isDefined() && Absent.contains(Target.Name)) {
      // A call becomes one of helper -1, which is refused only if it is
      // reached.
      if (R.Type == ELF::R_BPF_64_32 && S.Flags & ELF::SHF_EXECINSTR)
        Whole.Bytes[Moved.Offset + 1] = 0;
      continue;
    }
    Whole.Relocations.push_back(Moved);
    if (Target.Section == ELF::SHN_ABS)
      continue;
    if (Target.Type == ELF::STT_SECTION)
      addToAddend(Whole, Moved, Pieces[Target.Section].Offset, Output.Order);
    if (Current->Sections[Target.Section].holdsJumpTables() &&
        MovedTables.insert(R.Symbol).second)
      moveJumpTable(Output.Symbols[Moved.Symbol], Place.Offset);
  }
}

/// Whether another file describes this function or variable.
bool Merger::isRedundant(const TypeRecord &Declaration) {
  StringRef Name = Strings[Declaration.Name];
  if (Declaration.getLinkage() != BTF::FUNC_EXTERN)
    return any_of(OverriddenVariables,
                  [&](const Symbol *Gone) { return Gone->Name == Name; });
  const Symbol *Meant = Prevailing.lookup(Name);
  return (Meant && Meant->isDefined()) || Absent.contains(Name) ||
         (KernelSymbols.contains(Name) && !OwnKernelSymbols.contains(Name)) ||
         !DeclaredExterns.insert(Name).second;
}

/// Where the current input's part of a section starts.
uint64_t Merger::getOffset(uint32_t SectionName) const {
  for (auto [S, Place] : zip(Current->Sections, Pieces))
    if (S.Name == Strings[SectionName])
      return Place.Offset;
  return 0;
}

/// Makes the offsets in each DATASEC those of the output. An input may have
/// several sections of one name, so a variable's symbol says where it is.
void Merger::moveVariables(TypeInfo &Info) const {
  DenseMap<std::pair<StringRef, StringRef>, unsigned> Homes;
  for (const Symbol &S : Current->Symbols)
    if (S.Type == ELF::STT_OBJECT && S.Section != ELF::SHN_ABS)
      Homes[{Current->Sections[S.Section].Name, S.Name}] = S.Section;
  for (TypeRecord &Record : Info.Types) {
    if (Record.getKind() != BTF::BTF_KIND_DATASEC)
      continue;
    for (MutableArrayRef Words = Record.Tail; !Words.empty();
         Words = Words.drop_front(3)) {
      unsigned Home = Homes.lookup(
          {Strings[Record.Name], Strings[Info.Types[Words[0]].Name]});
      Words[1] += Home ? Pieces[Home].Offset : getOffset(Record.Name);
    }
  }
}

void Merger::addTypes(TypeInfo &Info) {
  moveVariables(Info);
  for (TypeRecord &Record : Info.Types) {
    if (!Record.isDeclaration())
      continue;
    if (isRedundant(Record)) {
      Record = {};
    } else if (auto It = NewNames.find(Strings[Record.Name]);
               It != NewNames.end()) {
      Record.Name = Strings.add(It->second);
      if (Record.getKind() == BTF::BTF_KIND_FUNC)
        Record.setLength(BTF::FUNC_STATIC);
    }
  }

  uint32_t Base = Output.Info.Types.size() - 1;
  Info.forEachReference([&](uint32_t &Id) {
    Id = Info.Types[Id].getKind() == BTF::BTF_KIND_UNKN ? 0 : Base + Id;
  });
  for (TypeRecord &Record : drop_begin(Info.Types)) {
    bool IsSection = Record.getKind() == BTF::BTF_KIND_DATASEC;
    if (IsSection) {
      auto &Entries = Variables[Record.Name];
      for (ArrayRef Words = Record.Tail; !Words.empty();
           Words = Words.drop_front(3))
        if (Words[0])
          Entries.push_back({Words[0], Words[1], Words[2]});
    }
    bool TagsNothing =
        Record.getKind() == BTF::BTF_KIND_DECL_TAG && !Record.SizeOrType;
    Output.Info.Types.push_back(IsSection || TagsNothing ? TypeRecord()
                                                         : Record);
  }

  for (auto [Own, All] : zip(Info.Annotations, Output.Info.Annotations))
    for (auto &[Name, List] : Own) {
      uint64_t Offset = getOffset(Name);
      for (const Annotation &Note : List)
        All[Name].emplace_back(Note).Offset += Offset;
    }
}

void Merger::add(Object &Input) {
  Current = &Input;
  Pieces.clear();
  NewNames.clear();
  OwnKernelSymbols = Input.Info.findKernelSymbols(Strings);
  OverriddenVariables.clear();
  for (const Section &S : Input.Sections)
    Pieces.push_back(addSection(S));
  std::vector<unsigned> Indices;
  for (const Symbol &S : Input.Symbols)
    Indices.push_back(addSymbol(S));
  for (auto [S, Place] : zip(Input.Sections, Pieces))
    if (Place.Section)
      addRelocations(S, Place, Indices);
  addTypes(Input.Info);
}

Object Merger::finish() {
  for (auto &[Name, Entries] : Variables) {
    // Linux 5.10 refuses an empty one.
    if (Entries.empty())
      continue;
    // The sections of externs exist only in BTF.
    unsigned Index = SectionIndices.lookup(Strings[Name]);
    sort(Entries, [](const auto &A, const auto &B) {
      return std::pair(A.Offset, A.Type) < std::pair(B.Offset, B.Type);
    });
    // Files that share a licence have their variables in one place.
    if (Index)
      Entries.erase(unique(Entries,
                           [](const auto &A, const auto &B) {
                             return A.Offset == B.Offset && A.Size && B.Size;
                           }),
                    Entries.end());
    if (Entries.size() > BTF::MAX_VLEN)
      fail("section '" + Strings[Name] + "' has too many variables for BTF");
    TypeRecord &Record = Output.Info.Types.emplace_back();
    Record.Name = Name;
    Record.Info = BTF::BTF_KIND_DATASEC << 24 | Entries.size();
    Record.SizeOrType = Output.Sections[Index].Size;
    for (const BTF::BTFDataSec &Entry : Entries)
      Record.Tail.append({Entry.Type, Entry.Offset, Entry.Size});
  }
  Output.Info.deduplicate();
  return std::move(Output);
}

Object bpf::link::mergeObjects(MutableArrayRef<Object> Objects,
                               StringPool &Strings, bool IsPartial) {
  Merger Whole(Objects, Strings, IsPartial);
  for (Object &Input : Objects)
    Whole.add(Input);
  return Whole.finish();
}
