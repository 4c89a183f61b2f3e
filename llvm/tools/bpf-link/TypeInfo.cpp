//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads and writes .BTF and .BTF.ext.
//
//===----------------------------------------------------------------------===//

#include "TypeInfo.h"
#include "Errors.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace llvm::bpf::link;

uint32_t StringPool::add(StringRef Text) {
  auto [It, IsNew] = Offsets.try_emplace(Text, Bytes.size());
  if (IsNew)
    Bytes += Text.str() + '\0';
  return It->second;
}

namespace {
/// What follows the first three words of a type.
struct Shape {
  /// The third word is a type, not a size.
  bool HasTarget = false;
  unsigned FixedWords = 0, WordsPerEntry = 0;
  bool EntriesHaveNames = false;
  /// The word of an entry that is a type.
  std::optional<unsigned> TypeInEntry = std::nullopt;
};
} // namespace

static std::optional<Shape> getShape(unsigned Kind) {
  switch (Kind) {
  case BTF::BTF_KIND_FWD:
  case BTF::BTF_KIND_FLOAT:
    return Shape{};
  case BTF::BTF_KIND_INT:
    return Shape{false, 1};
  case BTF::BTF_KIND_ARRAY:
    return Shape{false, 3};
  case BTF::BTF_KIND_PTR:
  case BTF::BTF_KIND_TYPEDEF:
  case BTF::BTF_KIND_VOLATILE:
  case BTF::BTF_KIND_CONST:
  case BTF::BTF_KIND_RESTRICT:
  case BTF::BTF_KIND_TYPE_TAG:
  case BTF::BTF_KIND_FUNC:
    return Shape{true};
  case BTF::BTF_KIND_VAR:
  case BTF::BTF_KIND_DECL_TAG:
    return Shape{true, 1};
  case BTF::BTF_KIND_STRUCT:
  case BTF::BTF_KIND_UNION:
    return Shape{false, 0, 3, true, 1};
  case BTF::BTF_KIND_ENUM:
    return Shape{false, 0, 2, true};
  case BTF::BTF_KIND_ENUM64:
    return Shape{false, 0, 3, true};
  case BTF::BTF_KIND_FUNC_PROTO:
    return Shape{true, 0, 2, true, 1};
  case BTF::BTF_KIND_DATASEC:
    return Shape{false, 0, 3, false, 0};
  default:
    return std::nullopt;
  }
}

void TypeRecord::forEachName(function_ref<void(uint32_t &)> Visit) {
  Visit(Name);
  Shape Form = getShape(getKind()).value_or(Shape());
  if (Form.EntriesHaveNames)
    for (size_t I = 0; I < Tail.size(); I += Form.WordsPerEntry)
      Visit(Tail[I]);
}

void TypeRecord::forEachReference(function_ref<void(uint32_t &)> Visit) {
  Shape Form = getShape(getKind()).value_or(Shape());
  if (Form.HasTarget)
    Visit(SizeOrType);
  if (Form.TypeInEntry)
    for (size_t I = *Form.TypeInEntry; I < Tail.size(); I += Form.WordsPerEntry)
      Visit(Tail[I]);
  if (getKind() == BTF::BTF_KIND_ARRAY) {
    Visit(Tail[0]);
    Visit(Tail[1]);
  }
}

void TypeInfo::forEachReference(function_ref<void(uint32_t &)> Visit) {
  for (TypeRecord &Record : Types)
    Record.forEachReference(Visit);
  for (AnnotationKind Kind : {Functions, Relocations})
    for (auto &[Section, List] : Annotations[Kind])
      for (Annotation &Note : List)
        Visit(Note.Type);
}

static uint32_t getRecordSize(unsigned Kind) {
  return Kind == Functions ? BTF::BPFFuncInfoSize : BTF::BPFLineInfoSize;
}

namespace {
/// Takes words from the front of some bytes.
struct WordReader {
  void require(bool Condition) const {
    if (!Condition)
      fail(File + ": its BTF is damaged");
  }
  template <typename T = uint32_t> T take() {
    require(Bytes.size() >= sizeof(T));
    T Word = support::endian::read<T>(Bytes.data(), Order);
    Bytes = Bytes.drop_front(sizeof(T));
    return Word;
  }
  /// Leaves the rest of the header, and returns what follows it.
  StringRef takeHeader() {
    StringRef Whole = Bytes;
    require(take<uint16_t>() == BTF::MAGIC);
    take<uint16_t>();
    uint32_t Size = take();
    Bytes = Whole.slice(Whole.size() - Bytes.size(), Size);
    return Whole.substr(Size);
  }
  /// Takes an offset and a size, and returns that part of \p Body.
  WordReader takePart(StringRef Body) {
    uint64_t Offset = take(), Size = take();
    require(Offset + Size <= Body.size());
    return {Body.substr(Offset, Size), Order, File};
  }

  StringRef Bytes;
  endianness Order;
  StringRef File;
};
} // namespace

static TypeRecord readType(WordReader &Words) {
  TypeRecord Record{Words.take(), Words.take(), Words.take(), {}};
  std::optional<Shape> Form = getShape(Record.getKind());
  Words.require(Form.has_value());
  Record.Tail.resize(Form->FixedWords +
                     Form->WordsPerEntry * Record.getLength());
  for (uint32_t &Word : Record.Tail)
    Word = Words.take();
  return Record;
}

static void readAnnotations(TypeInfo &Info, unsigned Kind, WordReader Words,
                            function_ref<void(uint32_t &)> Intern) {
  Words.require(Words.Bytes.empty() || Words.take() == getRecordSize(Kind));
  while (!Words.Bytes.empty()) {
    uint32_t Section = Words.take();
    Intern(Section);
    for (uint32_t Count = Words.take(); Count; --Count) {
      Annotation Note{Words.take(), Words.take()};
      if (Kind != Functions) {
        Note.Text = Words.take();
        Note.Detail = Words.take();
        Intern(Note.Text);
      }
      if (Kind == Lines)
        Intern(Note.Type);
      Info.Annotations[Kind][Section].push_back(Note);
    }
  }
}

TypeInfo TypeInfo::read(StringRef Types, StringRef Extension, endianness Order,
                        StringPool &Strings, StringRef File) {
  WordReader Header{Types, Order, File};
  StringRef Body = Header.takeHeader();
  WordReader Words = Header.takePart(Body);
  StringRef Names = Header.takePart(Body).Bytes;
  auto Intern = [&](uint32_t &Offset) {
    Header.require(Offset < Names.size());
    Offset = Strings.add(Names.substr(Offset).split('\0').first);
  };

  TypeInfo Info;
  while (!Words.Bytes.empty())
    Info.Types.emplace_back(readType(Words)).forEachName(Intern);
  if (!Extension.empty()) {
    Header.Bytes = Extension;
    Body = Header.takeHeader();
    // An old header ends before the relocations.
    for (unsigned Kind = 0; Kind != NumAnnotationKinds && !Header.Bytes.empty();
         ++Kind)
      readAnnotations(Info, Kind, Header.takePart(Body), Intern);
  }
  Info.forEachReference(
      [&](uint32_t Id) { Header.require(Id < Info.Types.size()); });
  return Info;
}

/// A header that says where each of \p Parts is, and then those.
static std::string writeParts(ArrayRef<StringRef> Parts, endianness Order) {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  support::endian::Writer Out(OS, Order);
  Out.write<uint16_t>(BTF::MAGIC);
  Out.write<uint8_t>({BTF::VERSION, 0});
  Out.write<uint32_t>(8 + 8 * Parts.size());
  uint32_t Offset = 0;
  for (StringRef Part : Parts) {
    Out.write<uint32_t>({Offset, uint32_t(Part.size())});
    Offset += Part.size();
  }
  for (StringRef Part : Parts)
    OS << Part;
  return Bytes;
}

std::string TypeInfo::writeTypes(endianness Order,
                                 const StringPool &Strings) const {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  support::endian::Writer Out(OS, Order);
  for (const TypeRecord &Record : drop_begin(Types)) {
    Out.write<uint32_t>({Record.Name, Record.Info, Record.SizeOrType});
    Out.write(ArrayRef(Record.Tail));
  }
  return writeParts({Bytes, Strings.getBytes()}, Order);
}

std::string TypeInfo::writeExtension(endianness Order) const {
  if (all_of(Annotations, [](const auto &Lists) { return Lists.empty(); }))
    return "";
  std::string Parts[NumAnnotationKinds];
  for (auto [Kind, Lists] : enumerate(Annotations)) {
    raw_string_ostream OS(Parts[Kind]);
    support::endian::Writer Out(OS, Order);
    if (!Lists.empty())
      Out.write(getRecordSize(Kind));
    for (const auto &[Section, List] : Lists) {
      Out.write<uint32_t>({Section, uint32_t(List.size())});
      for (const Annotation &Note : List) {
        Out.write<uint32_t>({Note.Offset, Note.Type});
        if (Kind != Functions)
          Out.write<uint32_t>({Note.Text, Note.Detail});
      }
    }
  }
  return writeParts({Parts[Functions], Parts[Lines], Parts[Relocations]},
                    Order);
}

StringSet<> TypeInfo::findKernelSymbols(const StringPool &Strings) const {
  StringSet<> Names;
  for (const TypeRecord &Record : Types)
    if (Record.getKind() == BTF::BTF_KIND_DATASEC &&
        is_contained({".ksyms", ".kconfig"}, Strings[Record.Name]))
      for (size_t I = 0; I < Record.Tail.size(); I += 3)
        Names.insert(Strings[Types[Record.Tail[I]].Name]);
  return Names;
}
