//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Places an object's sections in memory, decodes its code and relocates both.
//
//===----------------------------------------------------------------------===//

#include "Image.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::bpfrun;
using namespace llvm::object;

namespace {
class Loader {
public:
  Loader(const ObjectFile &Object, Image &Loaded)
      : Object(Object), Loaded(Loaded), Mem(Loaded.Mem) {}

  Error load();

private:
  Error place(ELFSectionRef Section);
  void decode(const Region &Code);
  Error relocate(Region &Target, RelocationRef Relocation);
  Error collect(SymbolRef Symbol);
  Expected<uint64_t> addressOf(SymbolRef Symbol);

  const ObjectFile &Object;
  Image &Loaded;
  Memory &Mem;
  std::map<SectionRef, Region *> Placed;
  std::map<std::string, Map> MapDefinitions;
};
} // namespace

Error Loader::place(ELFSectionRef Section) {
  Expected<StringRef> Name = Section.getName();
  if (!Name)
    return Name.takeError();
  if (!(Section.getFlags() & ELF::SHF_ALLOC) && *Name != ".jumptables")
    return Error::success();
  if (Section.getSize() >> 30)
    return createStringError("section '" + *Name + "' is too large");

  Region::Kind Kind = Region::Constant;
  if (Section.isText())
    Kind = Region::Code;
  else if (*Name == ".maps")
    Kind = Region::Map;
  else if (Section.getFlags() & ELF::SHF_WRITE)
    Kind = Region::Data;
  Region &R = Mem.add(*Name, Kind, Section.getSize());
  Placed[Section] = &R;

  if (Kind == Region::Map)
    return readMaps(Object).moveInto(MapDefinitions);
  if (Section.isVirtual())
    return Error::success();
  Expected<StringRef> Contents = Section.getContents();
  if (!Contents)
    return Contents.takeError();
  copy(*Contents, R.Bytes.begin());
  if (Kind == Region::Code)
    decode(R);
  return Error::success();
}

void Loader::decode(const Region &Code) {
  std::vector<Instruction> &Slots = Loaded.Code[&Code];
  for (size_t At = 0; At + SlotSize <= Code.Bytes.size(); At += SlotSize) {
    const uint8_t *Slot = &Code.Bytes[At];
    Instruction I;
    I.Opcode = Slot[0];
    I.Dst = Slot[1] & 15;
    I.Src = Slot[1] >> 4;
    if (Mem.isBigEndian())
      std::swap(I.Dst, I.Src);
    I.Offset = Mem.decode(Slot + 2, 2);
    I.Imm = Mem.decode(Slot + 4, 4);
    I.Wide = uint32_t(I.Imm);
    if (I.isLocalCall())
      I.Wide = Code.Address + At + (int64_t(I.Imm) + 1) * SlotSize;
    if (!Slots.empty() && Slots.back().isWideLoad())
      Slots.back().Wide |= I.Wide << 32;
    Slots.push_back(I);
  }
}

/// An undefined symbol gets an empty region, so that only its use is a fault.
Expected<uint64_t> Loader::addressOf(SymbolRef Symbol) {
  Expected<section_iterator> Section = Symbol.getSection();
  if (!Section)
    return Section.takeError();
  if (*Section != Object.section_end() && Placed.count(**Section)) {
    Expected<uint64_t> Offset = Symbol.getValue();
    if (!Offset)
      return Offset.takeError();
    return Placed[**Section]->Address + *Offset;
  }
  Expected<StringRef> Name = Symbol.getName();
  if (!Name)
    return Name.takeError();
  return Mem.add(*Name, Region::Constant, 0).Address;
}

Error Loader::relocate(Region &Target, RelocationRef Relocation) {
  uint64_t At = Relocation.getOffset();
  uint64_t Type = Relocation.getType();
  auto Unsupported = [&] {
    return createStringError("cannot apply a relocation of type " +
                             Twine(Type) + " at " + Target.Name + "+" +
                             Twine(At));
  };
  if (At >= Target.Bytes.size() || At + SlotSize > Target.Bytes.size() ||
      Relocation.getSymbol() == Object.symbol_end())
    return Unsupported();
  Expected<uint64_t> Address = addressOf(*Relocation.getSymbol());
  if (!Address)
    return Address.takeError();

  if (Target.RegionKind != Region::Code) {
    if (Type != ELF::R_BPF_64_ABS64)
      return Unsupported();
    uint8_t *Field = &Target.Bytes[At];
    Mem.encode(Field, 8, *Address + Mem.decode(Field, 8));
    return Error::success();
  }

  std::vector<Instruction> &Slots = Loaded.Code[&Target];
  if (At / SlotSize >= Slots.size())
    return Unsupported();
  Instruction &I = Slots[At / SlotSize];
  if (Type == ELF::R_BPF_64_64 && I.isWideLoad())
    I.Wide = *Address + I.Imm;
  else if (Type == ELF::R_BPF_64_32 && I.isLocalCall())
    I.Wide = *Address + (int64_t(I.Imm) + 1) * SlotSize;
  else
    return Unsupported();
  return Error::success();
}

Error Loader::collect(SymbolRef Symbol) {
  Expected<StringRef> Name = Symbol.getName();
  if (!Name)
    return Name.takeError();
  Expected<uint64_t> Address = addressOf(Symbol);
  if (!Address)
    return Address.takeError();

  ELFSymbolRef ELFSymbol(Symbol);
  const Region *Home = Mem.regionAt(*Address);
  if (!Home)
    return createStringError("symbol '" + *Name + "' is outside its section");
  if (Home->RegionKind == Region::Code &&
      ELFSymbol.getELFType() == ELF::STT_FUNC)
    Loaded.Functions.push_back(
        {Name->str(), *Address, ELFSymbol.getBinding() != ELF::STB_LOCAL});
  auto Definition = MapDefinitions.find(Name->str());
  if (Home->RegionKind == Region::Map && Definition != MapDefinitions.end())
    Loaded.Maps[*Address] = Definition->second;
  return Error::success();
}

Error Loader::load() {
  for (SectionRef Section : Object.sections())
    if (Error E = place(Section))
      return E;

  for (SectionRef Section : Object.sections()) {
    Expected<section_iterator> Target = Section.getRelocatedSection();
    if (!Target)
      return Target.takeError();
    if (*Target == Object.section_end() || !Placed.count(**Target) ||
        Placed[**Target]->Name == ".eh_frame")
      continue;
    for (RelocationRef Relocation : Section.relocations())
      if (Error E = relocate(*Placed[**Target], Relocation))
        return E;
  }

  for (SymbolRef Symbol : Object.symbols())
    if (Error E = collect(Symbol))
      return E;
  sort(Loaded.Functions,
       [](const auto &A, const auto &B) { return A.Address < B.Address; });
  return Error::success();
}

Expected<std::unique_ptr<Image>> bpfrun::loadImage(const ObjectFile &Object) {
  const auto *File = dyn_cast<ELFObjectFileBase>(&Object);
  if (!File || File->getEMachine() != ELF::EM_BPF)
    return createStringError("not a BPF object");
  auto Loaded = std::make_unique<Image>(
      Object.isLittleEndian() ? endianness::little : endianness::big);
  if (Error E = Loader(Object, *Loaded).load())
    return E;
  return Loaded;
}
