//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of the kernel's types that has the root's name is a candidate. Those
// that have what is asked for must agree. If none has it, a question about
// existence or about a type gets zero, and any other poisons its instruction.
//
//===----------------------------------------------------------------------===//

#include "Loader/CORE.h"
#include "Kernel/Contexts.h"
#include "Loader/Encoding.h"
#include "Loader/FieldAccess.h"
#include "Loader/TypeComparison.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::BTF;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Reference;
using model::Types;

namespace {
struct Answer {
  uint64_t Value;
  /// Only for a question about a field.
  Field Found = {};
};

class Relocator {
public:
  Relocator(Context &Ctx, Place P, PatchableRelocKind Kind, uint32_t Root)
      : Ctx(Ctx), Own(Ctx.Own), Kernel(Ctx.Given.KernelTypes), F(*P.In),
        At(P.At), Kind(Kind), Root(Root) {}

  bool parse(StringRef Text);
  bool fitsInstruction() const;
  void apply();

private:
  bool isAboutField() const { return Kind <= FIELD_RSHIFT_U64; }
  bool isAboutEnumerator() const {
    return Kind == ENUM_VALUE || Kind == ENUM_VALUE_EXISTENCE;
  }
  bool isAboutPlace() const {
    return isAboutField() && Kind != FIELD_EXISTENCE;
  }
  bool accessesMemory() const;
  std::string describe() const;
  void refuse(const Twine &Fault) { F.refuse(describe() + " " + Fault); }

  void placeInContext();
  void leaveOpen();
  std::optional<Answer> askField(uint32_t Candidate);
  std::optional<Answer> askEnumerator(uint32_t Candidate) const;
  std::optional<Answer> askType(uint32_t Candidate) const;
  std::optional<Answer> askCandidates();
  void patchAccess(const Answer &Result);
  void patch(const Answer &Result);

  Context &Ctx;
  const Types &Own, *Kernel;
  Function &F;
  unsigned At;
  PatchableRelocKind Kind;
  uint32_t Root;
  std::optional<loader::FieldAccess> Access;
  StringRef Enumerator;
};
} // namespace

bool Relocator::parse(StringRef Text) {
  SmallVector<uint32_t, 8> Indices;
  for (StringRef Number : split(Text, ':'))
    if (Number.getAsInteger(10, Indices.emplace_back()))
      return false;
  if (Indices.empty())
    return false;
  if (isAboutField())
    return (Access = loader::FieldAccess::parse(Own, Root, Indices))
        .has_value();
  if (!isAboutEnumerator())
    return Text == "0";
  const Types::Type &T = Own.stripped(Root);
  if (!T.isEnum() || Indices.size() > 1 || Indices[0] >= T.Members.size())
    return false;
  Enumerator = T.Members[Indices[0]].Name;
  return true;
}

bool Relocator::accessesMemory() const {
  return is_contained({LoadClass, StoreImmediateClass, StoreClass},
                      F.Code[At].Opcode & ClassMask);
}

bool Relocator::fitsInstruction() const {
  uint8_t Opcode = F.Code[At].Opcode;
  if (is_contained({Alu32Class, Alu64Class}, Opcode & ClassMask))
    return !(Opcode & SourceIsRegister);
  return F.isWideLoad(At) || accessesMemory();
}

std::string Relocator::describe() const {
  StringRef Name = Own[Root].Name.empty() ? "(anonymous)" : Own[Root].Name;
  if (isAboutField())
    return ("the field '" + Name + Access->getPath() + "'").str();
  if (isAboutEnumerator())
    return ("the enumerator '" + Enumerator + "'").str();
  return ("the type '" + Name + "'").str();
}

/// Whether \p Record may have other offsets than the context of its name.
static bool mayBeExcerpt(const Types::Type &Record, StringRef Name) {
  constexpr size_t FewestInWhole = 5;
  return Record.Members.size() < FewestInWhole ||
         (Name.starts_with("trace_event_raw_") &&
          Record.Members[0].Name != "ent") ||
         any_of(
             Record.Members,
             [&](const Types::Member &M) {
               return !M.Name.empty() &&
                      hasFieldElsewhere(Name, M.Name, M.BitOffset / 8);
             });
}

/// A context is the same in every kernel, but the program's own copy of its
/// type may be an excerpt.
void Relocator::placeInContext() {
  constexpr size_t LargestContext = 256;
  StringRef Name = model::dropFlavour(Own[Root].Name);
  if (Name == Own[Root].Name && !mayBeExcerpt(Own.stripped(Root), Name))
    return;
  auto Wanted = StringSwitch<ContextField::Kind>(Access->getPath())
                    .Case(".data", ContextField::Packet)
                    .Case(".data_end", ContextField::PacketEnd)
                    .Case(".data_meta", ContextField::PacketMeta)
                    .Default(ContextField::Number);
  if (Wanted != ContextField::Number &&
      (Name == "xdp_md" || Name == "__sk_buff"))
    for (int64_t Offset = 0; Offset < int64_t(LargestContext); Offset += 4)
      if (auto Found =
              accessContext(*getProgramKind(Name == "xdp_md" ? "xdp" : "tc"),
                            {Offset, 4, false}, NewestKernel);
          Found && Found->Holds == Wanted) {
        F.Code[At].Off = Offset;
        return;
      }
  F.References[At] = {Reference::LoaderConstant, 0, 0, describe()};
}

void Relocator::leaveOpen() {
  if (Kind == FIELD_BYTE_OFFSET && accessesMemory())
    return placeInContext();
  if (isAboutPlace() || accessesMemory())
    return;
  if (Kind == BTF_TYPE_ID_REMOTE)
    F.References[At] = {Reference::TypeId, 0, 0, describe(), Root, 0, true};
  else
    F.References[At] = {Reference::LoaderConstant,
                        0,
                        0,
                        describe(),
                        0,
                        0,
                        is_contained({FIELD_EXISTENCE, TYPE_EXISTENCE,
                                      TYPE_MATCH, ENUM_VALUE_EXISTENCE},
                                     Kind)};
}

std::optional<Answer> Relocator::askField(uint32_t Candidate) {
  std::optional<Field> Found = Access->findIn(*Kernel, Candidate);
  if (!Found)
    return std::nullopt;
  if (Kind == FIELD_EXISTENCE)
    return Answer{1, *Found};
  std::optional<uint64_t> Value = Found->query(Kind, Ctx.File.Order);
  if (!Value)
    refuse("cannot be read with one load in this kernel");
  return Answer{Value.value_or(0), *Found};
}

std::optional<Answer> Relocator::askEnumerator(uint32_t Candidate) const {
  const Types::Type &T = Kernel->stripped(Candidate);
  if (!T.isEnum())
    return std::nullopt;
  for (const Types::Member &M : T.Members) {
    if (model::dropFlavour(M.Name) != model::dropFlavour(Enumerator))
      continue;
    if (Kind == ENUM_VALUE_EXISTENCE)
      return Answer{1};
    // libbpf extends the sign of a 32-bit value whatever the enum says.
    return Answer{T.Kind == BTF_KIND_ENUM ? SignExtend64<32>(M.BitOffset)
                                          : M.BitOffset};
  }
  return std::nullopt;
}

std::optional<Answer> Relocator::askType(uint32_t Candidate) const {
  TypeComparison Comparison(Own, *Kernel);
  if (!(Kind == TYPE_MATCH ? Comparison.match(Root, Candidate)
                           : Comparison.areCompatible(Root, Candidate)))
    return std::nullopt;
  if (Kind == TYPE_SIZE)
    return Answer{Kernel->getSize(Candidate).value_or(0)};
  return Answer{Kind == BTF_TYPE_ID_REMOTE ? Candidate : 1};
}

std::optional<Answer> Relocator::askCandidates() {
  std::optional<Answer> Result;
  bool IsBuiltIn = false;
  for (uint32_t Candidate : Kernel->findFlavours(Own[Root].Name)) {
    if (!haveSameKind(Own[Root], (*Kernel)[Candidate]))
      continue;
    // Modules are searched only for what the kernel itself lacks.
    if (!Kernel->isFromModule(Candidate))
      IsBuiltIn = true;
    else if (IsBuiltIn)
      break;
    std::optional<Answer> Next = isAboutField() ? askField(Candidate)
                                 : isAboutEnumerator()
                                     ? askEnumerator(Candidate)
                                     : askType(Candidate);
    if (!Result)
      Result = Next;
    else if (Next && (Next->Value != Result->Value ||
                      Next->Found.BitOffset != Result->Found.BitOffset))
      refuse("is ambiguous in this kernel");
  }
  return Result;
}

static std::optional<uint8_t> encodeWidth(uint64_t Bytes) {
  constexpr uint8_t Widths[] = {0x10, 0x08, 0x00, 0x18};
  if (!isPowerOf2_64(Bytes) || Bytes > sizeof(uint64_t))
    return std::nullopt;
  return Widths[Log2_64(Bytes)];
}

static bool isUnsigned(const Types::Type &T) {
  return T.Kind == BTF_KIND_INT && !T.IsSigned;
}

/// A load or store follows its field to another width if that keeps the value.
void Relocator::patchAccess(const Answer &Result) {
  Slot &Instruction = F.Code[At];
  if (!isUInt<15>(Result.Value))
    return refuse("lies too far into its structure for a load or store");
  Instruction.Off = Result.Value;
  if (Kind != FIELD_BYTE_OFFSET)
    return;
  uint32_t Old = Access->getOwnField().getLoadedType();
  uint32_t New = Result.Found.getLoadedType();
  uint64_t OldSize = Own.getSize(Old).value_or(0);
  uint64_t NewSize = Kernel->getSize(New).value_or(0);
  if (OldSize == NewSize)
    return;
  if (!isUnsigned(Own[Old]) || !isUnsigned((*Kernel)[New]))
    return F.poison(At, describe() + " with a size of " + Twine(OldSize));
  std::optional<uint8_t> Width = encodeWidth(NewSize);
  if (!Width || encodeWidth(OldSize) != (Instruction.Opcode & WidthMask))
    return refuse("has another size in this kernel, and is not used whole");
  Instruction.Opcode = (Instruction.Opcode & ~WidthMask) | *Width;
}

void Relocator::patch(const Answer &Result) {
  if (accessesMemory())
    patchAccess(Result);
  else if (F.isWideLoad(At))
    F.setWideImmediate(At, Result.Value);
  else
    F.Code[At].Imm = Result.Value;
}

void Relocator::apply() {
  if (Kind == BTF_TYPE_ID_LOCAL) {
    patch({Root});
    F.References[At] = {Reference::TypeId, 0, 0, describe(), Root};
    return;
  }
  if (Own[Root].Name.empty())
    return refuse("cannot be relocated, since its type has no name");
  if (!Kernel)
    return leaveOpen();

  std::optional<Answer> Result = askCandidates();
  if (!Result && (isAboutPlace() || Kind == ENUM_VALUE))
    return F.poison(At, describe());
  patch(Result.value_or(Answer{0}));
  if (Result && Kind == BTF_TYPE_ID_REMOTE)
    F.References[At] = {Reference::TypeId, 0, 0,
                        describe(),        0, uint32_t(Result->Value)};
}

Error loader::relocateAgainstKernel(Context &Ctx, Place P, uint32_t Kind,
                                    uint32_t Root, StringRef Access) {
  auto Damaged = [&](const Twine &Fault) {
    return createStringError("the CO-RE relocation of instruction " +
                             Twine(P.At) + " of '" + P.In->Header.Name + "' " +
                             Fault);
  };
  if (Kind >= MAX_FIELD_RELOC_KIND)
    return Damaged("has the unknown kind " + Twine(Kind));
  Relocator R(Ctx, P, PatchableRelocKind(Kind), Root);
  if (!R.parse(Access))
    return Damaged("has the bad path '" + Access + "'");
  if (!R.fitsInstruction() || P.In->References.contains(P.At))
    return Damaged("is on an instruction that cannot take it");
  R.apply();
  return Error::success();
}
