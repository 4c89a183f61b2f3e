//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes an ELF file.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Object.h"
#include "llvm/Object/ELFTypes.h"

using namespace llvm;
using namespace llvm::bpf::link;

template <typename T> static void append(std::string &Bytes, const T &Entry) {
  Bytes.append(reinterpret_cast<const char *>(&Entry), sizeof(T));
}

namespace {
template <typename ELFT> class Writer {
  using Header = typename ELFT::Shdr;

public:
  explicit Writer(const Object &Source)
      : Source(Source), Headers(1), Image(sizeof(typename ELFT::Ehdr), 0) {}

  std::string run(const StringPool &Strings) {
    for (const Section &S : drop_begin(Source.Sections)) {
      Header &H = add(S.Name, S.Type, S.Bytes, S.Alignment, S.EntrySize);
      H.sh_flags = S.Flags;
      H.sh_size = S.Size;
    }
    if (Source.Info.Types.size() > 1)
      add(".BTF", ELF::SHT_PROGBITS,
          Source.Info.writeTypes(Source.Order, Strings), 4);
    if (std::string Bytes = Source.Info.writeExtension(Source.Order);
        !Bytes.empty())
      add(".BTF.ext", ELF::SHT_PROGBITS, Bytes, 4);

    unsigned SymbolTable = Headers.size();
    addSymbols();
    for (auto [Index, S] : enumerate(Source.Sections))
      if (!S.Relocations.empty())
        addRelocations(S, Index, SymbolTable);
    Headers[SymbolTable].sh_link = Headers.size();
    Names.add(".strtab");
    add(".strtab", ELF::SHT_STRTAB, std::string(Names.getBytes()), 1);
    finish();
    return std::move(Image);
  }

private:
  Header &add(StringRef Name, uint32_t Type, StringRef Bytes,
              uint64_t Alignment, uint64_t EntrySize = 0) {
    Image.resize(alignTo(Image.size(), Alignment));
    Header &H = Headers.emplace_back();
    H.sh_name = Names.add(Name);
    H.sh_type = Type;
    H.sh_offset = Image.size();
    H.sh_size = Bytes.size();
    H.sh_addralign = Alignment;
    H.sh_entsize = EntrySize;
    Image += Bytes;
    return H;
  }

  void addSymbols() {
    std::string Bytes;
    SymbolIndices.resize(Source.Symbols.size());
    // ELF wants the local ones first.
    for (bool Locals : {true, false})
      for (auto [Index, S] : enumerate(Source.Symbols)) {
        if (S.isLocal() != Locals)
          continue;
        typename ELFT::Sym Entry{};
        Entry.st_name = Names.add(S.Name);
        Entry.setBindingAndType(S.Binding, S.Type);
        Entry.setVisibility(S.Visibility);
        Entry.st_shndx = S.Section;
        Entry.st_value = S.Value;
        Entry.st_size = S.Size;
        SymbolIndices[Index] = Bytes.size() / sizeof(Entry);
        append(Bytes, Entry);
      }
    add(".symtab", ELF::SHT_SYMTAB, Bytes, 8, sizeof(typename ELFT::Sym))
        .sh_info = count_if(Source.Symbols, std::mem_fn(&Symbol::isLocal));
  }

  void addRelocations(const Section &S, unsigned Index, unsigned SymbolTable) {
    std::string Bytes;
    for (const Relocation &R : S.Relocations) {
      typename ELFT::Rel Entry{};
      Entry.r_offset = R.Offset;
      Entry.setSymbolAndType(SymbolIndices[R.Symbol], R.Type, false);
      append(Bytes, Entry);
    }
    Header &H = add(".rel" + S.Name, ELF::SHT_REL, Bytes, 8,
                    sizeof(typename ELFT::Rel));
    H.sh_flags = ELF::SHF_INFO_LINK;
    H.sh_link = SymbolTable;
    H.sh_info = Index;
  }

  void finish() {
    if (Headers.size() >= ELF::SHN_LORESERVE)
      fail("the output would have too many sections");
    Image.resize(alignTo(Image.size(), 8));
    typename ELFT::Ehdr File{};
    copy(StringRef(ELF::ElfMagic), File.e_ident);
    File.e_ident[ELF::EI_CLASS] = ELF::ELFCLASS64;
    File.e_ident[ELF::EI_DATA] = ELFT::Endianness == endianness::little
                                     ? ELF::ELFDATA2LSB
                                     : ELF::ELFDATA2MSB;
    File.e_ident[ELF::EI_VERSION] = ELF::EV_CURRENT;
    File.e_type = ELF::ET_REL;
    File.e_machine = ELF::EM_BPF;
    File.e_version = ELF::EV_CURRENT;
    File.e_shoff = Image.size();
    File.e_ehsize = sizeof(File);
    File.e_shentsize = sizeof(Header);
    File.e_shnum = Headers.size();
    File.e_shstrndx = Headers.size() - 1;
    std::memcpy(Image.data(), &File, sizeof(File));
    for (const Header &H : Headers)
      append(Image, H);
  }

  const Object &Source;
  StringPool Names;
  std::vector<Header> Headers;
  std::vector<unsigned> SymbolIndices;
  std::string Image;
};
} // namespace

void Object::write(raw_ostream &OS, const StringPool &Strings) const {
  OS << (Order == endianness::little
             ? Writer<object::ELF64LE>(*this).run(Strings)
             : Writer<object::ELF64BE>(*this).run(Strings));
}
