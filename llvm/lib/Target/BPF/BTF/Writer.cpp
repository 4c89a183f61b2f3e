//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes the sections .BTF and .BTF.ext. Each part is first encoded as words,
// because the headers hold the parts' lengths and both use one string table.
//
//===----------------------------------------------------------------------===//

#include "BTF/Writer.h"
#include "BTF/Names.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::BTF;

namespace {
class StringSection {
public:
  StringSection() { add(""); }

  uint32_t add(StringRef Text) {
    Text = Text.take_front(Text.find('\0'));
    auto [Entry, IsNew] = Offsets.try_emplace(Text, Size);
    if (IsNew) {
      // The map keeps a terminator after each key.
      InOrder.emplace_back(Entry->getKeyData(), Text.size() + 1);
      Size += Text.size() + 1;
    }
    return Entry->second;
  }

  uint32_t addIdentifier(StringRef Name) {
    return isValidIdentifier(Name) ? add(Name) : add(makeIdentifier(Name));
  }
  uint32_t addOptionalIdentifier(StringRef Name) {
    return Name.empty() ? 0 : addIdentifier(Name);
  }

  uint32_t size() const { return Size; }
  void emit(MCStreamer &Out) const {
    for (StringRef Text : InOrder)
      Out.emitBytes(Text);
  }

private:
  StringMap<uint32_t> Offsets;
  std::vector<StringRef> InOrder;
  uint32_t Size = 0;
};

/// A run of 32-bit words, each a number or the offset of a symbol.
class Words {
public:
  void add(std::initializer_list<uint32_t> Values) {
    for (uint32_t Value : Values)
      Contents.push_back({Value, nullptr});
  }
  void add(const MCSymbol *Symbol) { Contents.push_back({0, Symbol}); }

  uint32_t size() const { return Contents.size() * sizeof(uint32_t); }
  void emit(MCStreamer &Out) const {
    for (auto [Value, Symbol] : Contents) {
      if (Symbol)
        Out.emitSymbolValue(Symbol, sizeof(uint32_t));
      else
        Out.emitInt32(Value);
    }
  }

private:
  std::vector<std::pair<uint32_t, const MCSymbol *>> Contents;
};
} // namespace

static uint32_t getId(const BTFType *Node) {
  assert((!Node || Node->Id) && "reference to a type that is not written");
  return Node ? Node->Id : 0;
}

static uint32_t addName(const BTFType &Node, StringSection &Strings) {
  switch (Node.Kind) {
  case BTF_KIND_INT:
  case BTF_KIND_FLOAT:
  case BTF_KIND_DATASEC:
  case BTF_KIND_DECL_TAG:
  case BTF_KIND_TYPE_TAG:
    return Strings.add(Node.Name);
  default:
    return Node.NamesSymbol ? Strings.add(Node.Name)
                            : Strings.addOptionalIdentifier(Node.Name);
  }
}

static void encodeEntry(const BTFType &Node, const BTFEntry &Entry, Words &Out,
                        StringSection &Strings) {
  switch (Node.Kind) {
  case BTF_KIND_STRUCT:
  case BTF_KIND_UNION:
    return Out.add({Strings.addOptionalIdentifier(Entry.Name),
                    getId(Entry.Type), Entry.Size << 24 | Lo_32(Entry.Value)});
  case BTF_KIND_ENUM:
    return Out.add({Strings.addIdentifier(Entry.Name), Lo_32(Entry.Value)});
  case BTF_KIND_ENUM64:
    return Out.add({Strings.addIdentifier(Entry.Name), Lo_32(Entry.Value),
                    Hi_32(Entry.Value)});
  case BTF_KIND_FUNC_PROTO:
    return Out.add(
        {Strings.addOptionalIdentifier(Entry.Name), getId(Entry.Type)});
  case BTF_KIND_DATASEC:
    Out.add({getId(Entry.Type)});
    Out.add(Entry.Symbol);
    return Out.add({Entry.Size});
  default:
    llvm_unreachable("this kind has no entries");
  }
}

static void encodeType(const BTFType &Node, Words &Out,
                       StringSection &Strings) {
  uint32_t Count =
      Node.Kind == BTF_KIND_FUNC ? Node.Detail : Node.Entries.size();
  Out.add({addName(Node, Strings),
           uint32_t(Node.KindFlag) << 31 | Node.Kind << 24 | Count});

  // The third word is a size or a type, and no kind but an array has both.
  if (Node.Kind == BTF_KIND_ARRAY)
    Out.add({0, getId(Node.Target), getId(Node.Index), Node.Size});
  else
    Out.add({Node.Target ? getId(Node.Target) : Node.Size});

  if (Node.Kind == BTF_KIND_INT)
    Out.add({Node.Detail << 24 | Node.Size * 8});
  else if (Node.Kind == BTF_KIND_VAR || Node.Kind == BTF_KIND_DECL_TAG)
    Out.add({Node.Detail});
  for (const BTFEntry &Entry : Node.Entries)
    encodeEntry(Node, Entry, Out, Strings);
}

static void encodeRecord(const FunctionRecord &Record, Words &Out,
                         StringSection &) {
  Out.add({Record.TypeId});
}

static void encodeRecord(const LineRecord &Record, Words &Out,
                         StringSection &Strings) {
  constexpr unsigned ColumnBits = 10;
  uint32_t Line = std::min<uint32_t>(Record.Line, maxUIntN(32 - ColumnBits));
  uint32_t Column = std::min<uint32_t>(Record.Column, maxUIntN(ColumnBits));
  Out.add({Strings.add(Record.Source.Path), Strings.add(Record.Source.Text),
           Line << ColumnBits | Column});
}

static void encodeRecord(const RelocationRecord &Record, Words &Out,
                         StringSection &Strings) {
  Out.add({Record.TypeId, Strings.add(Record.Access), Record.Kind});
}

/// Encodes one of the three parts of .BTF.ext.
template <typename Record>
static Words encodePart(const RecordsBySection &Code,
                        std::vector<Record> CodeRecords::*Part,
                        uint32_t RecordSize, StringSection &Strings) {
  Words Out;
  for (const auto &[Section, Records] : Code) {
    if ((Records.*Part).empty())
      continue;
    if (!Out.size())
      Out.add({RecordSize});
    Out.add({Strings.add(Section), uint32_t((Records.*Part).size())});
    for (const Record &R : Records.*Part) {
      Out.add(R.Label);
      encodeRecord(R, Out, Strings);
    }
  }
  return Out;
}

static void beginSection(MCStreamer &Out, StringRef Name, uint32_t HeaderBytes,
                         ArrayRef<uint32_t> PartSizes) {
  Out.switchSection(Out.getContext().getELFSection(Name, ELF::SHT_PROGBITS, 0));
  Out.emitValueToAlignment(Align(4));
  Out.emitInt16(MAGIC);
  Out.emitInt8(VERSION);
  Out.emitInt8(0);
  Out.emitInt32(HeaderBytes);
  uint32_t Offset = 0;
  for (uint32_t Size : PartSizes) {
    Out.emitInt32(Offset);
    Out.emitInt32(Size);
    Offset += Size;
  }
}

void bpf::writeBTF(MCStreamer &Out, ArrayRef<BTFType *> Types,
                   const RecordsBySection &Code) {
  if (Types.empty())
    return;
  StringSection Strings;
  Words Encoded;
  for (const BTFType *Node : Types)
    encodeType(*Node, Encoded, Strings);
  Words Functions =
      encodePart(Code, &CodeRecords::Functions, BPFFuncInfoSize, Strings);
  Words Lines = encodePart(Code, &CodeRecords::Lines, BPFLineInfoSize, Strings);
  Words Relocations =
      encodePart(Code, &CodeRecords::Relocations, BPFFieldRelocSize, Strings);

  beginSection(Out, ".BTF", HeaderSize, {Encoded.size(), Strings.size()});
  Encoded.emit(Out);
  Strings.emit(Out);

  if (!Functions.size())
    return;
  beginSection(Out, ".BTF.ext", ExtHeaderSize,
               {Functions.size(), Lines.size(), Relocations.size()});
  Functions.emit(Out);
  Lines.emit(Out);
  Relocations.emit(Out);
}
