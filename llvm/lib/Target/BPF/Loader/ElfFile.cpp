//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's reader checks the tables of ELF. This checks what is in them.
//
//===----------------------------------------------------------------------===//

#include "Loader/ElfFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::bpf::loader;

namespace {
template <class ELFT> class Reader {
  using Header = typename ELFT::Shdr;

public:
  Reader(const object::ELFFile<ELFT> &Input, ElfFile &Result)
      : Input(Input), Result(Result) {}

  Error read() {
    ArrayRef<Header> Headers;
    if (errorToBool(Input.sections().moveInto(Headers)))
      return createStringError("the table of sections is damaged or cut short");
    if (Headers.empty())
      return createStringError("the object has no sections");
    StringRef Names;
    if (Error Failure = Input.getSectionStringTable(Headers).moveInto(Names))
      return Failure;
    for (const Header &H : Headers)
      if (Error Failure = readSection(H, Names))
        return Failure;

    const Header *Table = find_if(
        Headers, [](const Header &H) { return H.sh_type == ELF::SHT_SYMTAB; });
    if (Table == Headers.end())
      return createStringError("the object has no table of symbols");
    if (Error Failure = readSymbols(*Table))
      return Failure;
    for (const Header &H : Headers)
      if (H.sh_type == ELF::SHT_REL || H.sh_type == ELF::SHT_RELA)
        if (Error Failure = readRelocations(H, Table - Headers.begin()))
          return Failure;
    return Error::success();
  }

private:
  /// LLVM's reader of debug information allocates whatever the header claims.
  static bool hasLikelySize(ArrayRef<uint8_t> Compressed) {
    constexpr uint64_t BestRatioOfZlib = 1032;
    typename ELFT::Chdr Claim;
    if (Compressed.size() < sizeof(Claim))
      return false;
    std::memcpy(&Claim, Compressed.data(), sizeof(Claim));
    return Claim.ch_size <= Compressed.size() * BestRatioOfZlib;
  }

  Error readSection(const Header &H, StringRef Names) {
    ElfFile::Section &S = Result.Sections.emplace_back();
    if (Result.Sections.size() == 1)
      return Error::success();
    if (Error Failure = Input.getSectionName(H, Names).moveInto(S.Name))
      return Failure;
    if (!isUInt<31>(H.sh_size))
      return createStringError("section '" + S.Name + "' is too large");
    S.Size = H.sh_size;
    if (H.sh_type == ELF::SHT_NOBITS)
      return Error::success();
    ArrayRef<uint8_t> Bytes;
    if (errorToBool(Input.getSectionContents(H).moveInto(Bytes)))
      return createStringError("section '" + S.Name +
                               "' lies outside the file");
    if ((H.sh_flags & ELF::SHF_COMPRESSED) && !hasLikelySize(Bytes))
      return createStringError("section '" + S.Name +
                               "' is compressed, and its size is damaged");
    S.Bytes = toStringRef(Bytes);
    S.IsCode = H.sh_flags & ELF::SHF_EXECINSTR;
    return Error::success();
  }

  Error readSymbols(const Header &Table) {
    StringRef Names;
    if (Error Failure = Input.getStringTableForSymtab(Table).moveInto(Names))
      return Failure;
    ArrayRef<typename ELFT::Sym> Entries;
    if (Error Failure = Input.symbols(&Table).moveInto(Entries))
      return Failure;
    Result.Symbols.reserve(Entries.size());
    for (const typename ELFT::Sym &Entry : Entries)
      if (Error Failure = readSymbol(Entry, Names))
        return Failure;
    for (ElfFile::Section &S : Result.Sections)
      sort(S.Symbols, [&](unsigned A, unsigned B) {
        return std::pair(Result.Symbols[A].Value, A) <
               std::pair(Result.Symbols[B].Value, B);
      });
    return Error::success();
  }

  Error readSymbol(const typename ELFT::Sym &Entry, StringRef Names) {
    ElfFile::Symbol &S = Result.Symbols.emplace_back();
    if (Error Failure = Entry.getName(Names).moveInto(S.Name))
      return Failure;
    S.Value = Entry.st_value;
    S.Size = Entry.st_size;
    S.Type = Entry.getType();
    S.IsUndefined = Entry.isUndefined();
    S.IsLocal = Entry.getBinding() == ELF::STB_LOCAL;
    S.IsWeak = Entry.getBinding() == ELF::STB_WEAK;
    S.IsHidden = Entry.getVisibility() == ELF::STV_HIDDEN ||
                 Entry.getVisibility() == ELF::STV_INTERNAL;
    if (S.IsUndefined || Entry.isReserved())
      return Error::success();
    S.Section = Entry.st_shndx;
    if (S.Section >= Result.Sections.size())
      return createStringError("symbol '" + S.Name +
                               "' is in a section that does not exist");
    ElfFile::Section &Home = Result.Sections[S.Section];
    if (S.Value > Home.Size || S.Size > Home.Size - S.Value)
      return createStringError("symbol '" + S.Name +
                               "' lies outside section '" + Home.Name + "'");
    if (!S.Name.empty() && S.Type != ELF::STT_SECTION)
      Home.Symbols.push_back(Result.Symbols.size() - 1);
    return Error::success();
  }

  Error readRelocations(const Header &H, size_t SymbolTable) {
    // LLVM's reader of debug information aborts on a damaged table, so even
    // those that a loader passes over are checked.
    if (H.sh_link != SymbolTable)
      return createStringError("relocations refer to no table of symbols");
    if (H.sh_type == ELF::SHT_RELA)
      return Input.relas(H).takeError();
    ArrayRef<typename ELFT::Rel> Entries;
    if (Error Failure = Input.rels(H).moveInto(Entries))
      return Failure;
    if (H.sh_info >= Result.Sections.size())
      return createStringError(
          "there are relocations for a section that does not exist");
    ElfFile::Section &S = Result.Sections[H.sh_info];
    if (!S.IsCode && !S.holdsOperations())
      return Error::success();
    for (const typename ELFT::Rel &Entry : Entries) {
      uint64_t Offset = Entry.r_offset;
      unsigned Symbol = Entry.getSymbol(/*isMips64EL=*/false);
      if (Offset >= S.Size || Offset % 8)
        return createStringError("a relocation of section '" + S.Name +
                                 "' has the bad offset " + Twine(Offset));
      if (Symbol >= Result.Symbols.size())
        return createStringError("a relocation of section '" + S.Name +
                                 "' names a symbol that does not exist");
      S.Relocations.push_back({Offset, Symbol});
    }
    return Error::success();
  }

  const object::ELFFile<ELFT> &Input;
  ElfFile &Result;
};
} // namespace

template <class ELFT> static Expected<ElfFile> readAs(StringRef Bytes) {
  auto Input = object::ELFFile<ELFT>::create(Bytes);
  if (!Input)
    return Input.takeError();
  // The first compilers left the machine out.
  unsigned Machine = Input->getHeader().e_machine;
  if ((Machine != ELF::EM_BPF && Machine != ELF::EM_NONE) ||
      Input->getHeader().e_type != ELF::ET_REL)
    return createStringError("not a BPF object");
  ElfFile Result;
  Result.Order = ELFT::Endianness;
  if (Error Failure = Reader<ELFT>(*Input, Result).read())
    return Failure;
  return Result;
}

Expected<ElfFile> ElfFile::read(StringRef Bytes) {
  if (!Bytes.starts_with(ELF::ElfMagic))
    return createStringError("not an ELF file");
  if (Bytes.size() < sizeof(ELF::Elf64_Ehdr))
    return createStringError("the ELF header is cut short");
  auto [Class, Encoding] = object::getElfArchType(Bytes);
  if (Class != ELF::ELFCLASS64)
    return createStringError("not a BPF object");
  return Encoding == ELF::ELFDATA2MSB ? readAs<object::ELF64BE>(Bytes)
                                      : readAs<object::ELF64LE>(Bytes);
}

const ElfFile::Section *ElfFile::find(StringRef Name) const {
  auto Found =
      find_if(Sections, [&](const Section &S) { return S.Name == Name; });
  return Found == Sections.end() ? nullptr : &*Found;
}

bool ElfFile::Section::holdsOperations() const {
  StringRef Plain = Name;
  Plain.consume_front("?");
  return Plain == ".struct_ops" || Plain == ".struct_ops.link";
}
