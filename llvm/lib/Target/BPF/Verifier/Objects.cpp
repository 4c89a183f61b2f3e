//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Memory that has a type: the kernel's structures, the arguments of the
// function that a program is attached to, and the special fields of the
// program's own.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

Value Walker::makeObject(StringRef Structure, uint32_t Flags) const {
  return Value::pointer(
      ValueKind::Object,
      Code.KernelTypes ? Code.KernelTypes->find(Structure, BTF::BTF_KIND_STRUCT)
                       : 0,
      Flags);
}

namespace {
/// What lies at an offset of a structure.
struct Place {
  /// The innermost structure, and its member.
  uint32_t Owner = 0;
  const Types::Member *Field = nullptr;
  /// That of the member or of its element, and the offset in it.
  uint32_t Type = 0;
  uint64_t Offset = 0;
};
} // namespace

/// Goes one structure deeper. In a union, the first member that fits counts.
static std::optional<Place> findMember(const Types &Table, uint32_t Id,
                                       uint64_t Offset, uint64_t Size) {
  const Types::Type &T = Table[Id];
  for (const Types::Member &M : T.Members) {
    uint64_t Begin = M.BitOffset / 8;
    uint64_t Extent = M.BitSize ? divideCeil(M.BitOffset % 8 + M.BitSize, 8)
                                : Table.getSize(M.Type).value_or(0);
    bool IsFlexible = !Extent && &M == &T.Members.back();
    if (Offset < Begin || (Offset >= Begin + Extent && !IsFlexible))
      continue;
    Place Found = {Id, &M, Table.strip(M.Type), Offset - Begin};
    if (Table[Found.Type].isArray()) {
      while (Table[Found.Type].isArray())
        Found.Type = Table.strip(Table[Found.Type].Referent);
      Found.Offset %=
          std::max<uint64_t>(Table.getSize(Found.Type).value_or(1), 1);
    }
    if (T.Kind != BTF::BTF_KIND_UNION || Offset + Size <= Begin + Extent ||
        IsFlexible || M.BitSize)
      return Found;
  }
  return std::nullopt;
}

bool Walker::pointsTo(const Value &Pointer, StringRef Structure) const {
  if (!Pointer.Target)
    return true;
  const Types &Table = getTypes(Pointer);
  std::optional<Place> Here =
      Place{0, nullptr, Pointer.Target, uint64_t(Pointer.Offset)};
  for (; Here && Table[Here->Type].isRecord();
       Here = findMember(Table, Here->Type, Here->Offset, 1))
    if (!Here->Offset &&
        dropFlavour(Table[Here->Type].Name) == dropFlavour(Structure))
      return true;
  return false;
}

bool Walker::isInRcuSection() const {
  return !Now.IsSleepable || Now.RcuLocks || !Now.Locks.empty() ||
         Now.PreemptionLocks || Now.IrqLocks;
}

bool Walker::isTrusted(const Value &V) const {
  if (V.Reference || V.is(ValueKind::Socket) || V.is(ValueKind::Map))
    return true;
  return V.has(Value::Trusted | Value::Allocated) &&
         !V.has(Value::Untrusted | Value::MaybeNull | Value::PerCpu);
}

/// The flags of a pointer that is loaded from a field with the tags \p Tags.
uint32_t Walker::getTrust(const Value &Owner, StringRef Structure,
                          StringRef Field, uint32_t Tags) const {
  uint32_t Plain = Tags & ~Value::Rcu;
  if (Owner.has(Value::Untrusted))
    return Value::Untrusted;
  if (!has(Capability::TrustedPointers) ||
      !(isTrusted(Owner) || Owner.has(Value::Rcu)))
    return Plain;
  FieldTrust Trust = getFieldTrust(Structure, Field, Kernel);
  if (Trust == FieldTrust::Trusted)
    return Plain | Value::Trusted;
  if (Trust == FieldTrust::TrustedOrNull)
    return Plain | Value::Trusted | Value::MaybeNull;
  if (!isInRcuSection())
    return Value::Untrusted;
  if (Trust == FieldTrust::Rcu)
    return Plain | Value::Rcu;
  if (Trust == FieldTrust::RcuOrNull || (Tags & Value::Rcu))
    return Plain | Value::Rcu | Value::MaybeNull;
  return Plain;
}

static uint32_t getTags(const Types &Table, uint32_t Pointee) {
  uint32_t Flags = 0;
  if (Table[Pointee].Kind != BTF::BTF_KIND_TYPE_TAG)
    return Flags;
  for (auto [Tag, Flag] :
       {std::pair("user", Value::UserMemory),
        std::pair("percpu", Value::PerCpu), std::pair("rcu", Value::Rcu)})
    if (Table.hasTypeTag(Pointee, Tag))
      Flags |= Flag;
  return Flags;
}

bool Walker::accessObject(const Access &A, const Value &Pointer, Value &Data) {
  if (!Pointer.Target) {
    needKernelTypes();
    if (!A.Writes && A.Size == SlotSize)
      Data.Flags |= Value::MaybePointer;
    return true;
  }
  const Types &Table = getTypes(Pointer);
  StringRef Name = Table[Pointer.Target].Name;
  auto Refuse = [&](const Twine &Why) {
    return fail(Fault::KernelAccess, A.Base,
                "points to a '" + Name + "'" + Why);
  };
  int64_t Offset = Pointer.Offset + A.Offset;
  bool IsOwn = Pointer.has(Value::Allocated);
  if (Offset < 0 || !Pointer.Range.isZero())
    return Refuse(", in which an offset must be a constant from zero up");
  if (Pointer.has(Value::UserMemory))
    return Refuse(" in user space, which only a helper can read");
  if (Pointer.has(Value::PerCpu) && !IsOwn)
    return Refuse(" for each CPU, of which a helper must choose one");
  if (A.Writes && (IsOwn ? Pointer.has(Value::Untrusted)
                         : Kind.Type != ProgramType::StructOps &&
                               !Name.starts_with("nf_conn")))
    return Refuse(", which is read-only");
  if (IsOwn) {
    const SpecialField *Field = findField(Pointer, A.Offset);
    if (Field && Field->isPointer())
      return accessKeptPointer(A, *Field, Data);
    return checkNoField(A) &&
           checkBounds(A, Table.getSize(Pointer.Target).value_or(0),
                       "a '" + Name + "'");
  }

  Place Here = {0, nullptr, Pointer.Target, uint64_t(Offset)};
  bool IsInUnion = false;
  while (Table[Here.Type].isRecord()) {
    std::optional<Place> Next =
        findMember(Table, Here.Type, Here.Offset, A.Size);
    if (!Next)
      return Refuse(formatv(", which has no field at offset {0}", Offset));
    Here = *Next;
    if (Table[Here.Owner].Kind == BTF::BTF_KIND_UNION &&
        Table[Here.Owner].Members.size() > 1)
      IsInUnion = true;
  }
  const Types::Type &T = Table[Here.Type];
  if (!T.isPointer() || A.Writes || !Here.Field)
    return true;
  if (Here.Offset || A.Size != SlotSize)
    return Refuse(", whose pointer '" + Here.Field->Name +
                  "' can only be read whole");
  if (!Table.stripped(T.Referent).isRecord())
    return true;
  uint32_t Flags =
      getTrust(Pointer, Name, Here.Field->Name, getTags(Table, T.Referent));
  if (IsInUnion && !(Flags & (Value::Trusted | Value::Rcu)) &&
      has(Capability::TrustedPointers))
    Flags |= Value::Untrusted;
  Data = Value::pointer(ValueKind::Object, Table.strip(T.Referent), Flags);
  return true;
}

/// Returns null without the kernel's types, or if the target is a module's.
const Types::Type *Walker::findAttachPrototype() const {
  if (!Code.KernelTypes)
    return nullptr;
  const Types &Table = *Code.KernelTypes;
  uint32_t Id = 0;
  auto Find = [&](StringRef Prefix, BTF::TypeKinds Of) {
    return Table[Table.find((Prefix + Kind.Target).str(), Of)].Referent;
  };
  if (Kind.Type == ProgramType::StructOps) {
    for (const Types::Member &M :
         Table[Table.find(Code.OpsStruct, BTF::BTF_KIND_STRUCT)].Members)
      if (M.Name == Code.OpsMember)
        Id = M.Type;
  } else if (Kind.Attach == AttachType::TraceRawTp) {
    Id = Find("btf_trace_", BTF::BTF_KIND_TYPEDEF);
  } else {
    Id = Find(Kind.Type == ProgramType::Lsm          ? "bpf_lsm_"
              : Kind.Attach == AttachType::TraceIter ? "bpf_iter_"
                                                     : "",
              BTF::BTF_KIND_FUNC);
  }
  const Types::Type *T = &Table.stripped(Id);
  if (T->isPointer())
    T = &Table.stripped(T->Referent);
  return T->Kind == BTF::BTF_KIND_FUNC_PROTO ? T : nullptr;
}

bool Walker::readArgument(const Access &A, const Types::Member &Argument,
                          unsigned Index, Value &Data) {
  const Types &Table = *Code.KernelTypes;
  const Types::Type &T = Table.stripped(Argument.Type);
  if (!T.isPointer())
    return true;
  uint32_t Pointee = Table.strip(T.Referent);
  bool IsIterator = Kind.Attach == AttachType::TraceIter;
  if (IsIterator && Table[Pointee].isVoid()) {
    Data = Value::pointer(ValueKind::Buffer, 0, Value::MaybeNull);
    if (Argument.Name == "key")
      Data.Flags |= Value::ReadOnly;
    return true;
  }
  if (!Table[Pointee].isRecord())
    return Table[Pointee].isVoid() || Table[Pointee].isInteger() ||
           has(Capability::UntrustedMemory) ||
           fail(Fault::ContextAccess,
                "the argument '" + Argument.Name +
                    "' does not point to a structure, so it cannot be read");

  if (Code.OpsStruct == "tcp_congestion_ops" && Table[Pointee].Name == "sock")
    Pointee = Table.find("tcp_sock", BTF::BTF_KIND_STRUCT);
  Data = Value::pointer(ValueKind::Object, Pointee,
                        getTags(Table, T.Referent) & ~Value::Rcu);
  if (has(Capability::TrustedPointers) &&
      (Kind.Type != ProgramType::Tracing || IsIterator ||
       Kind.Attach == AttachType::TraceRawTp))
    Data.Flags |= Value::Trusted;
  // An iterator is called once more at the end, without an element. The map
  // that holds the elements is still there.
  bool IsOwner = Table[Pointee].Name == "bpf_map" &&
                 Index + 1 < AttachPrototype->Members.size();
  if ((IsIterator && Index && !IsOwner) ||
      Argument.Name.ends_with("__nullable"))
    Data.Flags |= Value::MaybeNull;
  return true;
}

bool Walker::accessArguments(const Access &A, Value &Data) {
  if (A.Writes || A.Offset < 0 || A.Offset % SlotSize)
    return accessField(A, std::nullopt, "the context", Data);
  if (!AttachPrototype) {
    doubt("the type of '" +
          (Code.OpsStruct.empty() ? StringRef(Kind.Target) : Code.OpsStruct) +
          "' is needed");
    if (A.Size == SlotSize)
      Data.Flags |= Value::MaybePointer;
    return true;
  }
  ArrayRef<Types::Member> Arguments = AttachPrototype->Members;
  if (Kind.Attach == AttachType::TraceRawTp && !Arguments.empty())
    Arguments = Arguments.drop_front();
  int64_t End = 0;
  for (auto [Index, Argument] : enumerate(Arguments)) {
    End +=
        alignTo(Code.KernelTypes->getSize(Argument.Type).value_or(0), SlotSize);
    if (A.Offset < End)
      return readArgument(A, Argument, Index, Data);
  }
  bool SeesResult =
      Kind.Type == ProgramType::Lsm ||
      !is_contained({AttachType::TraceRawTp, AttachType::TraceIter,
                     AttachType::TraceFentry},
                    Kind.Attach);
  if (A.Offset != End || !SeesResult || Kind.Type == ProgramType::StructOps)
    return accessField(A, std::nullopt, "the context", Data);
  if (Kind.Attach == AttachType::LsmMac)
    if (std::optional<ReturnRange> Range = getReturnRange(Kind, Kernel))
      Data.Range = Number::between(Range->Min, Range->Max);
  return readArgument(A, {"result", AttachPrototype->Referent}, 0, Data);
}

ArrayRef<SpecialField> Walker::getFields(const Value &Pointer) {
  uint32_t Type = Pointer.is(ValueKind::MapValue)
                      ? Code.Maps[Pointer.Target].ValueType
                  : Pointer.has(Value::Allocated) ? Pointer.Target
                                                  : 0;
  if (!Type)
    return {};
  auto [Place, IsNew] = FieldsByType.try_emplace(Type);
  if (IsNew)
    Place->second = findSpecialFields(*Code.OwnTypes, Type);
  return Place->second;
}

const SpecialField *Walker::findField(const Value &Pointer, int64_t Offset) {
  if (Pointer.Range.isConstant())
    for (const SpecialField &Field : getFields(Pointer))
      if (Field.Offset == Pointer.Offset + Offset + Pointer.Range.getConstant())
        return &Field;
  return nullptr;
}

bool Walker::checkNoField(const Access &A) {
  const Value &Pointer = reg(A.Base);
  int64_t Fixed = Pointer.Offset + A.Offset;
  for (const SpecialField &Field : getFields(Pointer))
    if (Pointer.Range.Wide.SMin + Fixed < Field.Offset + Field.Size &&
        Field.Offset < Pointer.Range.Wide.SMax + Fixed + A.Size)
      return fail(Fault::SpecialField, A.Base,
                  "reaches " + Field.getName() + " with " + describe(A) +
                      ", which only the kernel may touch");
  return true;
}

Value Walker::makeKeptPointer(const SpecialField &Field) const {
  const Types &Own = *Code.OwnTypes;
  Value Kept = makeObject(dropFlavour(Own[Field.Type].Name), Value::MaybeNull);
  if (!Kept.Target && Code.KernelTypes) {
    Kept.Target = Field.Type;
    Kept.Flags |= Value::Allocated;
  }
  if (Field.Is == SpecialField::PerCpuPointer)
    Kept.Flags |= Value::PerCpu;
  return Kept;
}

bool Walker::accessKeptPointer(const Access &A, const SpecialField &Field,
                               Value &Data) {
  if (A.Size != SlotSize ||
      (A.Writes && (Field.Is != SpecialField::UntrustedPointer ||
                    !(Data.isZero() || Data.is(ValueKind::Object)))))
    return checkNoField(A);
  if (A.Writes)
    return true;
  const Types::Type &T = (*Code.OwnTypes)[Field.Type];
  if (Field.Is == SpecialField::UserPointer) {
    Data = Value::memory(T.Size, Value::MaybeNull);
    return true;
  }
  Data = makeKeptPointer(Field);
  bool IsProtected = Field.Is != SpecialField::UntrustedPointer &&
                     (Data.has(Value::Allocated) || isRcuProtected(T.Name)) &&
                     has(Capability::TrustedPointers) && isInRcuSection();
  Data.Flags |= IsProtected ? Value::Rcu : Value::Untrusted;
  return true;
}
