//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decodes BTF, and checks all that the users of a table rely on.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::BTF;
using namespace llvm::bpf::model;

namespace {
/// The bytes that follow a type's first three words.
struct Layout {
  uint8_t Once = 0, PerMember = 0;
};

/// Measures how deep types nest along one sort of edge. Only a path that passes
/// both a pointer and a member may come back to where it began.
class NestingCheck {
public:
  enum Barrier { Pointers, Records };
  NestingCheck(const Types &Table, Barrier StopsAt)
      : Table(Table), StopsAt(StopsAt), Heights(Table.size()) {}

  /// Returns a type that nests too deeply or without end, or 0.
  uint32_t run(uint32_t FirstId) {
    for (uint32_t Id = FirstId; Id < Table.size(); ++Id)
      if (measure(Id, 0) >= MaxHeight)
        return Id;
    return 0;
  }

private:
  /// Those who walk the types may do so by recursion.
  static constexpr unsigned MaxHeight = 255;

  unsigned measure(uint32_t Id, unsigned Depth) {
    if (Heights[Id])
      return Heights[Id];
    const Types::Type &T = Table[Id];
    if (!Id || (StopsAt == Pointers ? T.isPointer() : T.isRecord()))
      return Heights[Id] = 1;
    Heights[Id] = MaxHeight;
    if (Depth == MaxHeight)
      return MaxHeight;
    unsigned Below = measure(T.Referent, Depth + 1);
    for (const Types::Member &M : T.Members)
      Below = std::max(Below, measure(M.Type, Depth + 1));
    return Heights[Id] = std::min(Below + 1, MaxHeight);
  }

  const Types &Table;
  Barrier StopsAt;
  std::vector<uint8_t> Heights;
};
} // namespace

namespace llvm::bpf::model {
class TypeReader {
public:
  /// Appends to \p Result. A module's types have a \p Base.
  TypeReader(Types &Result, const Types *Base)
      : Result(Result), Base(Base), FirstId(Result.size()),
        NumInBase(Base ? Base->NumOwn : 1) {}

  Error read(StringRef Bytes);

private:
  uint32_t getWord(const char *Start, unsigned Index) const {
    return support::endian::read32(Start + 4 * Index, Order);
  }
  StringRef getName(uint32_t Offset);
  uint32_t getId(uint32_t Id);
  std::optional<Layout> getLayout(unsigned Kind) const;
  Error readHeader(StringRef Bytes);
  Error findRecords();
  Types::Member decodeMember(const Types::Type &Parent, bool Flag,
                             const char *Start);
  Types::Type decode(const char *Start);
  Error complete(uint32_t Id, MutableArrayRef<Types::Member> Members);

  Types &Result;
  const Types *Base;
  /// The id that the first record gets, and the one that it has in the file.
  const uint32_t FirstId, NumInBase;
  endianness Order = endianness::little;
  StringRef Records, Strings, Layouts;
  std::vector<const char *> Starts;
  /// The offset and width of each integer that does not fill its bytes.
  std::vector<uint32_t> Encodings;
  const char *Fault = nullptr;
};
} // namespace llvm::bpf::model

static unsigned getKind(uint32_t Info) { return Info >> 24 & 0x7f; }
static unsigned getLength(uint32_t Info) { return Info & 0xffffff; }

static Error damaged(uint32_t Id, const Twine &Fault) {
  return createStringError("BTF type " + Twine(Id) + " " + Fault);
}

StringRef TypeReader::getName(uint32_t Offset) {
  StringRef Shared = Base ? Base->Strings : "";
  if (Offset < Shared.size())
    return Shared.data() + Offset;
  if (Offset - Shared.size() < Strings.size())
    return Strings.data() + (Offset - Shared.size());
  Fault = "has a name outside the table of strings";
  return "";
}

uint32_t TypeReader::getId(uint32_t Id) {
  if (Id >= NumInBase + Starts.size())
    Fault = "refers to a type that does not exist";
  if (Id >= NumInBase)
    return Id - NumInBase + FirstId;
  if (!Id || Base == &Result)
    return Id;
  const Types::Type &Wanted = (*Base)[Id];
  TypeKinds Whole = Wanted.IsUnion ? BTF_KIND_UNION : BTF_KIND_STRUCT;
  for (TypeKinds Kind :
       {Wanted.Kind == BTF_KIND_FWD ? Whole : Wanted.Kind, Wanted.Kind,
        Wanted.isEnum() ? BTF_KIND_ENUM64 : Wanted.Kind})
    if (uint32_t Found = Result.find(Wanted.Name, Kind))
      return Found;
  Fault = "refers to a type that the kernel lacks";
  return 0;
}

std::optional<Layout> TypeReader::getLayout(unsigned Kind) const {
  switch (Kind) {
  case BTF_KIND_UNKN:
    return std::nullopt;
  case BTF_KIND_INT:
  case BTF_KIND_VAR:
  case BTF_KIND_DECL_TAG:
    return Layout{4, 0};
  case BTF_KIND_ARRAY:
    return Layout{BTFArraySize, 0};
  case BTF_KIND_STRUCT:
  case BTF_KIND_UNION:
  case BTF_KIND_DATASEC:
  case BTF_KIND_ENUM64:
    return Layout{0, 12};
  case BTF_KIND_ENUM:
  case BTF_KIND_FUNC_PROTO:
    return Layout{0, 8};
  }
  if (Kind <= BTF_KIND_ENUM64)
    return Layout();
  // A newer kind can be skipped if the file says how long it is.
  StringRef Entry = Layouts.substr(4 * Kind, 4);
  if (Entry.size() < 4)
    return std::nullopt;
  return Layout{uint8_t(Entry[0]), uint8_t(Entry[1])};
}

Error TypeReader::readHeader(StringRef Bytes) {
  if (Bytes.starts_with("\xeb\x9f"))
    Order = endianness::big;
  else if (!Bytes.starts_with("\x9f\xeb"))
    return createStringError("BTF does not start with its magic number");
  uint32_t Length = Bytes.size() < HeaderSize ? 0 : getWord(Bytes.data(), 1);
  if (Length < HeaderSize || Length > Bytes.size())
    return createStringError("the header of BTF is cut short");
  if (Bytes[2] != VERSION)
    return createStringError("BTF has the unknown version %u",
                             unsigned(uint8_t(Bytes[2])));

  StringRef *Parts[] = {&Records, &Strings, &Layouts};
  for (unsigned I = 0; I < std::size(Parts) && 16 + 8 * I <= Length; ++I) {
    uint32_t Size = getWord(Bytes.data(), 3 + 2 * I);
    *Parts[I] =
        Bytes.drop_front(Length).substr(getWord(Bytes.data(), 2 + 2 * I), Size);
    if (Parts[I]->size() != Size)
      return createStringError("BTF is shorter than its header says");
  }
  if (Strings.empty() ? !Base : Strings.back())
    return createStringError("the last string of BTF has no end");
  bool IsSplit = Strings.empty() || Strings.front();
  if (IsSplit != bool(Base))
    return createStringError(IsSplit
                                 ? "BTF is split from a base, as a module's is"
                                 : "BTF is whole, and so not a module's");
  if (!Base)
    Result.Strings = Strings;
  return Error::success();
}

Error TypeReader::findRecords() {
  size_t NumMembers = 0;
  for (StringRef Rest = Records; !Rest.empty();) {
    Starts.push_back(Rest.data());
    if (Rest.size() < CommonTypeSize)
      return damaged(Starts.size(), "is cut short");
    uint32_t Info = getWord(Rest.data(), 1);
    std::optional<Layout> Tail = getLayout(getKind(Info));
    if (!Tail)
      return damaged(Starts.size(),
                     "has the unknown kind " + Twine(getKind(Info)));
    size_t Size =
        CommonTypeSize + Tail->Once + size_t(Tail->PerMember) * getLength(Info);
    if (Rest.size() < Size)
      return damaged(Starts.size(), "is cut short");
    if (Tail->PerMember)
      NumMembers += getLength(Info);
    Rest = Rest.drop_front(Size);
  }
  // Types point into the members, which must therefore never move.
  Result.AllMembers.emplace_back().reserve(NumMembers);
  // The spare room is for modules.
  if (!Base)
    Result.Table.reserve(Starts.size() + Starts.size() / 8 + 1);
  return Error::success();
}

Types::Member TypeReader::decodeMember(const Types::Type &Parent, bool Flag,
                                       const char *Start) {
  uint32_t First = getWord(Start, 0), Second = getWord(Start, 1);
  switch (Parent.Kind) {
  case BTF_KIND_FUNC_PROTO:
    return {getName(First), getId(Second), 0, 0};
  case BTF_KIND_ENUM:
    return {getName(First), 0, 0,
            Flag ? uint64_t(int32_t(Second)) : uint64_t(Second)};
  case BTF_KIND_ENUM64:
    return {getName(First), 0, 0, Make_64(getWord(Start, 2), Second)};
  case BTF_KIND_DATASEC:
    return {"", getId(First), 0, uint64_t(Second) * 8};
  default:
    uint32_t Place = getWord(Start, 2);
    return {getName(First), getId(Second), Flag ? Place >> 24 : 0,
            Flag ? Place & 0xffffff : Place};
  }
}

Types::Type TypeReader::decode(const char *Start) {
  uint32_t Info = getWord(Start, 1), SizeOrType = getWord(Start, 2);
  bool Flag = Info >> 31;
  Types::Type T;
  T.Kind = TypeKinds(getKind(Info));
  if (T.Kind > BTF_KIND_ENUM64)
    return T;
  T.Name = getName(getWord(Start, 0));
  switch (T.Kind) {
  case BTF_KIND_INT:
    T.Size = SizeOrType;
    T.IsSigned = getWord(Start, 3) >> 24 & INT_SIGNED;
    T.IsBool = getWord(Start, 3) >> 24 & INT_BOOL;
    break;
  case BTF_KIND_ENUM:
  case BTF_KIND_ENUM64:
    T.IsSigned = Flag;
    [[fallthrough]];
  case BTF_KIND_STRUCT:
  case BTF_KIND_UNION:
  case BTF_KIND_DATASEC:
  case BTF_KIND_FLOAT:
    T.Size = SizeOrType;
    break;
  case BTF_KIND_FWD:
    T.IsUnion = Flag;
    break;
  case BTF_KIND_ARRAY:
    T.Referent = getId(getWord(Start, 3));
    T.Count = getWord(Start, 5);
    break;
  case BTF_KIND_FUNC:
    T.Referent = getId(SizeOrType);
    T.Count = getLength(Info);
    break;
  case BTF_KIND_VAR:
  case BTF_KIND_DECL_TAG:
    T.Count = getWord(Start, 3);
    [[fallthrough]];
  default:
    T.Referent = getId(SizeOrType);
  }

  if (unsigned Step = getLayout(T.Kind)->PerMember) {
    std::vector<Types::Member> &All = Result.AllMembers.back();
    for (size_t I = 0; I < getLength(Info); ++I)
      All.push_back(decodeMember(T, Flag, Start + CommonTypeSize + I * Step));
    T.Members = ArrayRef(All).take_back(getLength(Info));
  }
  return T;
}

/// Does what needs the types that \p Id refers to.
Error TypeReader::complete(uint32_t Id,
                           MutableArrayRef<Types::Member> Members) {
  const Types::Type &T = Result[Id];
  if (T.Kind == BTF_KIND_FUNC && Result[T.Referent].Kind != BTF_KIND_FUNC_PROTO)
    return damaged(Id, "is a function without a prototype");
  if (T.Kind == BTF_KIND_DATASEC)
    for (Types::Member &M : Members) {
      const Types::Type &Listed = Result[M.Type];
      if (Listed.Kind != BTF_KIND_VAR && Listed.Kind != BTF_KIND_FUNC)
        return damaged(Id, "is a section that lists a mere type");
      M.Name = Listed.Name;
    }
  // In the older form of a bit-field, an integer type holds the width.
  if (T.isRecord() && !Encodings.empty())
    for (Types::Member &M : Members)
      if (uint32_t Encoding = Encodings[Result.strip(M.Type)]) {
        M.BitSize = Encoding & 0xff;
        M.BitOffset += Encoding >> 16 & 0xff;
      }
  return Error::success();
}

Error TypeReader::read(StringRef Bytes) {
  if (Error Failure = readHeader(Bytes))
    return Failure;
  if (Error Failure = findRecords())
    return Failure;
  for (const char *Start : Starts) {
    uint32_t Id = Result.size();
    const Types::Type &T = Result.Table.emplace_back(decode(Start));
    if (Fault)
      return damaged(Id, Fault);
    if (T.Kind == BTF_KIND_INT && !T.IsBool &&
        (getWord(Start, 3) & 0xff) < T.Size * 8) {
      Encodings.resize(FirstId + Starts.size());
      Encodings[Id] = getWord(Start, 3);
    }
  }
  for (auto StopsAt : {NestingCheck::Pointers, NestingCheck::Records})
    if (uint32_t Id = NestingCheck(Result, StopsAt).run(FirstId))
      return damaged(Id, "contains itself, or nests too deeply");

  MutableArrayRef<Types::Member> Rest = Result.AllMembers.back();
  for (uint32_t Id = FirstId; Id < Result.size(); ++Id) {
    size_t Count = Result[Id].Members.size();
    if (Error Failure = complete(Id, Rest.take_front(Count)))
      return Failure;
    Rest = Rest.drop_front(Count);
  }
  if (!Base)
    Result.NumOwn = Result.size();
  Result.addToIndex(FirstId);
  return Error::success();
}

Error Types::addModule(StringRef Bytes, const Types *Excerpt) {
  return TypeReader(*this, Excerpt ? Excerpt : this).read(Bytes);
}

Expected<Types> Types::read(StringRef Bytes) {
  Types Result;
  if (Error Failure = TypeReader(Result, nullptr).read(Bytes))
    return Failure;
  return Result;
}
