//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads an ELF file.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Object.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::bpf::link;

/// The bytes that a relocation covers; zero if it is not one of BPF's.
static unsigned getWidth(uint32_t Type) {
  switch (Type) {
  case ELF::R_BPF_64_ABS32:
  case ELF::R_BPF_64_NODYLD32:
    return 4;
  case ELF::R_BPF_64_ABS64:
  case ELF::R_BPF_64_32:
  case ELF::R_BPF_64_64:
    return 8;
  default:
    return 0;
  }
}

void bpf::link::addToAddend(Section &Place, const Relocation &R,
                            uint64_t Distance, endianness Order) {
  using namespace support::endian;
  constexpr unsigned SlotSize = 8, ImmediateOffset = 4;
  char *Field = &Place.Bytes[R.Offset];
  if (R.Type == ELF::R_BPF_64_ABS64)
    return write64(Field, read64(Field, Order) + Distance, Order);
  if (R.Type == ELF::R_BPF_64_64 || R.Type == ELF::R_BPF_64_32)
    Field += ImmediateOffset;
  if (R.Type == ELF::R_BPF_64_32)
    Distance /= SlotSize;
  write32(Field, read32(Field, Order) + Distance, Order);
}

namespace {
template <typename ELFT> class Reader {
  using Header = typename ELFT::Shdr;

public:
  Reader(MemoryBufferRef Buffer, Object &Result)
      : Path(Buffer.getBufferIdentifier()),
        File(check(object::ELFFile<ELFT>::create(Buffer.getBuffer()), Path)),
        Result(Result) {}

  void run() {
    if (File.getHeader().e_machine != ELF::EM_BPF)
      fail(Path + ": not an object for BPF");
    Result.Order = ELFT::Endianness;
    auto Headers = check(File.sections(), Path);
    for (const Header &H : Headers.drop_front(!Headers.empty()))
      Result.Sections.push_back(readSection(H));
    for (const Header &H : Headers)
      if (H.sh_type == ELF::SHT_SYMTAB)
        readSymbols(H);
    for (const Header &H : Headers)
      if (H.sh_type == ELF::SHT_REL)
        readRelocations(H);
  }

private:
  void require(bool Condition) const {
    if (!Condition)
      fail(Path + ": the object is damaged");
  }

  Section readSection(const Header &H) const {
    Section S;
    S.Name = check(File.getSectionName(H), Path);
    if (H.sh_type == ELF::SHT_RELA || H.sh_flags & ELF::SHF_COMPRESSED)
      fail(Path + ": section '" + S.Name +
           "' is compressed, or has relocations that BPF does not use");
    if (is_contained({ELF::SHT_SYMTAB, ELF::SHT_STRTAB, ELF::SHT_REL,
                      ELF::SHT_GROUP, ELF::SHT_LLVM_ADDRSIG},
                     H.sh_type))
      return S;
    S.Type = H.sh_type;
    S.Flags = H.sh_flags & ~(ELF::SHF_GROUP | ELF::SHF_LINK_ORDER);
    S.Alignment = std::max<uint64_t>(H.sh_addralign, 1);
    require(isPowerOf2_64(S.Alignment) && isUInt<24>(S.Alignment));
    S.EntrySize = H.sh_entsize;
    S.Size = H.sh_size;
    if (S.Type != ELF::SHT_NOBITS)
      S.Bytes = toStringRef(check(File.getSectionContents(H), Path));
    return S;
  }

  void readSymbols(const Header &H) {
    StringRef Names = check(File.getStringTableForSymtab(H), Path);
    auto Entries = check(File.symbols(&H), Path);
    for (const auto &Entry : Entries.drop_front(!Entries.empty())) {
      Symbol S{check(Entry.getName(Names), Path).str(),
               Entry.getBinding(),
               Entry.getType(),
               Entry.getVisibility(),
               Entry.st_shndx,
               Entry.st_value,
               Entry.st_size};
      if (Entry.isCommon())
        fail(Path + ": loaders know no common variable such as '" + S.Name +
             "'; compile without -fcommon");
      require(S.Section < Result.Sections.size() || Entry.isAbsolute());
      // Every file numbers its jump tables from zero, under global names.
      if (!Entry.isAbsolute() && Result.Sections[S.Section].holdsJumpTables()) {
        uint64_t Size = Result.Sections[S.Section].Bytes.size();
        require(S.Value <= Size && S.Size <= Size - S.Value);
        S.Binding = ELF::STB_LOCAL;
      }
      if (S.Type == ELF::STT_FILE)
        Result.Name = S.Name;
      Result.Symbols.push_back(S);
    }
  }

  void readRelocations(const Header &H) {
    require(H.sh_info < Result.Sections.size());
    Section &Place = Result.Sections[H.sh_info];
    for (const auto &Entry : check(File.rels(H), Path)) {
      Relocation R{Entry.r_offset, Entry.getType(false),
                   Entry.getSymbol(false)};
      if (R.Type == ELF::R_BPF_NONE)
        continue;
      require(getWidth(R.Type) && R.Symbol < Result.Symbols.size() &&
              R.Offset < Place.Bytes.size() &&
              getWidth(R.Type) <= Place.Bytes.size() - R.Offset);
      Place.Relocations.push_back(R);
    }
  }

  StringRef Path;
  object::ELFFile<ELFT> File;
  Object &Result;
};
} // namespace

/// Takes a section out of \p Result, with each address in it made an offset.
static std::string takeRelocated(Object &Result, StringRef Name) {
  auto Found =
      find_if(Result.Sections, [&](Section &S) { return S.Name == Name; });
  if (Found == Result.Sections.end())
    return "";
  for (const Relocation &R : Found->Relocations)
    addToAddend(*Found, R, Result.Symbols[R.Symbol].Value, Result.Order);
  return std::exchange(*Found, {}).Bytes;
}

Object Object::read(MemoryBufferRef File, StringPool &Strings) {
  Object Result;
  StringRef Path = File.getBufferIdentifier();
  Result.Name = Path;
  auto [Class, Encoding] = object::getElfArchType(File.getBuffer());
  if (Class != ELF::ELFCLASS64)
    fail(Path + ": not an object for BPF");
  if (Encoding == ELF::ELFDATA2MSB)
    Reader<object::ELF64BE>(File, Result).run();
  else
    Reader<object::ELF64LE>(File, Result).run();

  std::string Types = takeRelocated(Result, ".BTF"),
              Extension = takeRelocated(Result, ".BTF.ext");
  if (!Types.empty())
    Result.Info = TypeInfo::read(Types, Extension, Result.Order, Strings, Path);
  return Result;
}
