//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes the steps of reading an object in their order.
//
//===----------------------------------------------------------------------===//

#include "Loader/Object.h"
#include "Loader/Linker.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Types;

Object::Object() = default;
Object::Object(Object &&) = default;
Object &Object::operator=(Object &&) = default;
Object::~Object() = default;

ArrayRef<Types::Member> Context::getVariables(StringRef Section) const {
  return Own[Own.find(Section, BTF::BTF_KIND_DATASEC)].Members;
}

static Error readTypes(Context &Ctx) {
  const ElfFile::Section *Source = Ctx.File.find(".BTF");
  if (!Source)
    return Error::success();
  if (Error Failure = Types::read(Source->Bytes).moveInto(Ctx.Own))
    return Failure;
  for (const ElfFile::Section &Section : Ctx.File.Sections) {
    uint32_t Id = Ctx.Own.find(Section.Name, BTF::BTF_KIND_DATASEC);
    if (!Id)
      continue;
    // Static variables have their offsets already, and may share their names.
    DenseMap<StringRef, std::optional<uint32_t>> Offsets;
    for (unsigned Index : Section.Symbols)
      if (const ElfFile::Symbol &S = Ctx.File.Symbols[Index]; !S.IsLocal)
        Offsets[S.Name] = S.Value;
    Ctx.Own.layOutSection(Id, Section.Size,
                          [&](StringRef Name) { return Offsets.lookup(Name); });
  }
  return Error::success();
}

Expected<Object> Object::read(MemoryBufferRef Buffer, const Options &Given) {
  Expected<ElfFile> File = ElfFile::read(Buffer.getBuffer());
  if (!File)
    return File.takeError();
  Object Result;
  Result.Ctx = std::make_unique<Context>(std::move(*File), Given);
  Context &Ctx = *Result.Ctx;
  if (Error Failure = readTypes(Ctx))
    return Failure;
  readMaps(Ctx);
  for (auto Step : {readDataSections, resolveExterns, readFunctions,
                    relocateCode, readAnnotations})
    if (Error Failure = Step(Ctx))
      return Failure;
  readOperations(Ctx);

  for (auto [Index, F] : enumerate(Ctx.Functions))
    if (isProgramSection(Ctx.File.Sections[F.Header.Section].Name) &&
        !(F.IsLocal && F.IsCalled))
      Result.Programs.push_back(Index);
  return Result;
}

StringRef Object::getProgramName(unsigned Index) const {
  return Ctx->Functions[Programs[Index]].Header.Name;
}

model::Program Object::link(unsigned Index) const {
  return linkProgram(*Ctx, Programs[Index]);
}

bool Object::usesSetting(StringRef Name) const {
  return Ctx->UsedSettings.contains(Name);
}
