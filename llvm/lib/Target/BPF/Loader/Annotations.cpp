//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads `.BTF.ext`: the types of functions, source lines and CO-RE relocations.
//
//===----------------------------------------------------------------------===//

#include "Loader/CORE.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;

namespace {
class AnnotationReader {
public:
  explicit AnnotationReader(Context &Ctx) : Ctx(Ctx) {
    for (auto [Index, Section] : enumerate(Ctx.File.Sections))
      if (Section.IsCode)
        CodeSections.try_emplace(Section.Name, Index);
  }

  Error read(StringRef Bytes);

private:
  /// Takes a record, whose first word has led to the place.
  using Handler = Error (AnnotationReader::*)(Place, StringRef);

  uint32_t getWord(StringRef Bytes, unsigned Index) const {
    return support::endian::read32(Bytes.data() + 4 * Index, Ctx.File.Order);
  }
  Error readTable(StringRef Table, unsigned LeastSize, Handler Handle);
  Error readFunction(Place P, StringRef Record);
  Error readLine(Place P, StringRef Record);
  Error readRelocation(Place P, StringRef Record);

  Context &Ctx;
  DenseMap<StringRef, unsigned> CodeSections;
};
} // namespace

static Error damaged(const Twine &Fault) {
  return createStringError("section '.BTF.ext' " + Fault);
}

Error AnnotationReader::readFunction(Place P, StringRef Record) {
  uint32_t Id = getWord(Record, 1);
  if (Id >= Ctx.Own.size() || Ctx.Own[Id].Kind != BTF::BTF_KIND_FUNC)
    return damaged("gives '" + P.In->Header.Name +
                   "' a type that is no function");
  if (!P.At) {
    P.In->Header.Type = Id;
    P.In->Header.IsGlobal =
        Ctx.Own[Id].Count == BTF::FUNC_GLOBAL && !P.In->IsHidden;
  }
  return Error::success();
}

Error AnnotationReader::readLine(Place P, StringRef Record) {
  std::optional<StringRef> File = Ctx.Own.getString(getWord(Record, 1));
  std::optional<StringRef> Text = Ctx.Own.getString(getWord(Record, 2));
  if (!File || !Text)
    return damaged("has a source line outside the table of strings");
  BTF::BPFLineInfo Line = {0, 0, 0, getWord(Record, 3)};
  auto &Lines = P.In->Lines;
  if (!Lines.empty() && Lines.back().first > P.At)
    return damaged("has source lines out of order");
  Lines.push_back({P.At, {*File, Line.getLine(), Line.getCol(), *Text}});
  return Error::success();
}

Error AnnotationReader::readRelocation(Place P, StringRef Record) {
  uint32_t Root = getWord(Record, 1);
  std::optional<StringRef> Access = Ctx.Own.getString(getWord(Record, 2));
  if (Root >= Ctx.Own.size() || !Access)
    return damaged("has a relocation whose type or path does not exist");
  return relocateAgainstKernel(Ctx, P, getWord(Record, 3), Root, *Access);
}

/// A table has the size of a record, and then for each section its name, a
/// count and that many records.
Error AnnotationReader::readTable(StringRef Table, unsigned LeastSize,
                                  Handler Handle) {
  if (Table.empty())
    return Error::success();
  uint64_t Size = Table.size() < 4 ? 0 : getWord(Table, 0);
  if (Size < LeastSize)
    return damaged("has records that are too short");
  for (Table = Table.drop_front(4); !Table.empty();) {
    if (Table.size() < 8 || getWord(Table, 1) * Size > Table.size() - 8)
      return damaged("is cut short");
    std::optional<StringRef> Name = Ctx.Own.getString(getWord(Table, 0));
    if (!Name)
      return damaged("has a name outside the table of strings");
    unsigned Section = CodeSections.lookup(*Name);
    uint32_t Count = getWord(Table, 1);
    for (Table = Table.drop_front(8); Count--; Table = Table.drop_front(Size))
      if (Place P = Ctx.locate(Section, getWord(Table, 0)); P.In)
        if (Error Failure = (this->*Handle)(P, Table))
          return Failure;
  }
  return Error::success();
}

Error AnnotationReader::read(StringRef Bytes) {
  uint32_t Length = Bytes.size() < 8 ? 0 : getWord(Bytes, 1);
  if (Length < 8 || Length > Bytes.size() ||
      support::endian::read16(Bytes.data(), Ctx.File.Order) != BTF::MAGIC)
    return damaged("has a bad header");
  std::pair<unsigned, Handler> Tables[] = {
      {BTF::BPFFuncInfoSize, &AnnotationReader::readFunction},
      {BTF::BPFLineInfoSize, &AnnotationReader::readLine},
      {BTF::BPFFieldRelocSize, &AnnotationReader::readRelocation}};
  // An older header ends before the last table.
  for (unsigned I = 0; I < std::size(Tables) && 16 + 8 * I <= Length; ++I) {
    uint32_t Size = getWord(Bytes, 3 + 2 * I);
    StringRef Table =
        Bytes.drop_front(Length).substr(getWord(Bytes, 2 + 2 * I), Size);
    if (Table.size() != Size)
      return damaged("is cut short");
    if (Error Failure = readTable(Table, Tables[I].first, Tables[I].second))
      return Failure;
  }
  return Error::success();
}

Error loader::readAnnotations(Context &Ctx) {
  const ElfFile::Section *Section = Ctx.File.find(".BTF.ext");
  if (!Section || !Ctx.File.find(".BTF"))
    return Error::success();
  return AnnotationReader(Ctx).read(Section->Bytes);
}
