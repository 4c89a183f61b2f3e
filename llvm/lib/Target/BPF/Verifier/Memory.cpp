//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads, stores and atomic operations, by the kind of their pointer.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// The size of `struct bpf_flow_keys`.
constexpr int64_t FlowKeysSize = 56;

/// "a read of 4 bytes", or "bpf_probe_read()'s write of 300 bytes".
std::string Walker::describe(const Access &A) const {
  return formatv("{0} {1} of {2} byte{3}",
                 Callee.empty() ? "a" : (Callee + "()'s").str(),
                 A.Writes ? "write" : "read", A.Size, A.Size == 1 ? "" : "s");
}

bool Walker::checkUnmoved(unsigned Register) {
  const Value &V = reg(Register);
  return (!V.Offset && V.Range.isZero()) ||
         fail(V.is(ValueKind::Context) ? Fault::ContextAccess
                                       : Fault::BadArgument,
              Register,
              "is " + describeKind(Code, V) + " with an offset added");
}

bool Walker::startsBeforeObject(const Value &Pointer) const {
  return has(Capability::SingleOffsets) &&
         Pointer.Offset + Pointer.Range.Wide.SMin < 0;
}

bool Walker::checkBounds(const Access &A, int64_t Size, const Twine &Name) {
  const Value &Pointer = reg(A.Base);
  const Bounds<uint64_t> &Part = Pointer.Range.Wide;
  int64_t Fixed = Pointer.Offset + A.Offset;
  if (Part.UMax < uint64_t(MaxPointerOffset) && Part.SMin + Fixed >= 0 &&
      int64_t(Part.UMax) + Fixed + A.Size <= Size)
    return !startsBeforeObject(Pointer) ||
           fail(Fault::MemoryBounds, A.Base,
                "may point before " + Name + ", though the access does not");
  Number Offsets = add(Pointer.Range, Number::exactly(Fixed), Kernel);
  std::string Needed =
      A.Size > Size
          ? "does not fit"
          : "needs " + describeRange(Number::between(0, Size - A.Size));
  return fail(Fault::MemoryBounds, A.Base,
              formatv("may lie outside the {0} bytes of {1}: its offset can "
                      "be {2}, and {3} {4}",
                      Size, Name.str(), describeRange(Offsets), describe(A),
                      Needed));
}

bool Walker::checkPacket(const Access &A) {
  const Value &Pointer = reg(A.Base);
  PacketAccess Allowed = getPacketAccess(Kind.Type);
  if (A.Writes && Allowed != PacketAccess::ReadAndWrite)
    return fail(Fault::ReadOnly, A.Base,
                "points into the packet, which " + getName(Kind.Type) +
                    " programs cannot write");
  int64_t Offset = Pointer.Offset + A.Offset;
  if (Offset < 0 || startsBeforeObject(Pointer) ||
      Pointer.Range.Wide.SMin <
          (has(Capability::NegativePacketOffsets) ? -Offset : 0))
    return fail(Fault::PacketBounds, A.Base,
                "may point before the part of the packet that was checked");
  if (Offset + A.Size + std::min<int64_t>(Pointer.Range.Wide.SMax, 0) <=
      Pointer.Extent)
    return true;
  if (Pointer.Range.Wide.UMax + Offset > MaxPacketOffset)
    return fail(Fault::PacketOffset, A.Base,
                formatv("may point past the end of the packet: its offset can "
                        "be {0}, and no check counts above {1}",
                        describeRange(add(Pointer.Range,
                                          Number::exactly(Offset), Kernel)),
                        MaxPacketOffset));
  int64_t Skipped = std::min<int64_t>(Pointer.Offset, Offset);
  return fail(Fault::PacketBounds, A.Base,
              formatv("may point past the end of the packet: {0} needs {1} "
                      "checked, and {2} are",
                      describe(A), Offset + A.Size - Skipped,
                      std::max<int64_t>(Pointer.Extent - Skipped, 0)));
}

bool Walker::checkMapValue(const Access &A) {
  const MapDefinition &Map = Code.Maps[reg(A.Base).Target];
  if (Map.Flags & (A.Writes ? ReadOnlyForPrograms : WriteOnlyForPrograms))
    return fail(Fault::ReadOnly, A.Base,
                "points into '" + Map.Name + "', which is " +
                    (A.Writes ? "read-only" : "write-only"));
  if (!Map.ValueSize)
    return mayGuess() ||
           giveUp("the size of the values of '" + Map.Name + "' is needed");
  return checkBounds(A, Map.ValueSize,
                     (Map.IsDataSection ? "'" : "a value of '") + Map.Name +
                         "'");
}

/// Memory that has nothing but a size.
bool Walker::checkMemory(const Access &A) {
  const Value &Pointer = reg(A.Base);
  if (A.Writes &&
      (Pointer.has(Value::ReadOnly) || Pointer.is(ValueKind::MapKey)))
    return fail(Fault::ReadOnly, A.Base, "points to read-only memory");
  switch (Pointer.Kind) {
  case ValueKind::MapKey:
    return checkBounds(A, Code.Maps[Pointer.Target].KeySize, "the key");
  case ValueKind::FlowKeys:
    return checkBounds(A, FlowKeysSize, "the flow keys");
  case ValueKind::Buffer:
    return (Pointer.Range.isZero() && Pointer.Offset + A.Offset >= 0) ||
           fail(Fault::MemoryBounds, A.Base,
                "points into a buffer at an offset that is not constant");
  default:
    return Pointer.has(Value::Untrusted) ||
           checkBounds(A, Pointer.Extent,
                       Pointer.has(Value::RingbufRecord) ? "its record"
                                                         : "its object");
  }
}

static uint64_t chooseSetting(Given Found, unsigned Size,
                              const VerifierOptions &Options) {
  uint64_t Largest = maxUIntN(8 * Size);
  if (Options.OneSetting && Options.OneSetting->first == Found.Key)
    return Options.OneSetting->second & Largest;
  if (Options.DeniesFlags && Size == 1 && Found.Default == 1)
    return 0;
  return std::max(Found.Default, std::min<uint64_t>(Options.LeastSetting,
                                                    Size == 1 ? 1 : Largest));
}

void Walker::readConstant(const Access &A, Value &Data) {
  const Value &Pointer = reg(A.Base);
  const MapDefinition &Map = Code.Maps[Pointer.Target];
  if (Map.Contents.empty() || !Pointer.Range.isConstant())
    return;
  uint64_t Offset = Pointer.Offset + A.Offset + Pointer.Range.getConstant();
  Given Found = readSection(Code, Pointer.Target, Offset, A.Size);
  if (Found.Key) {
    Found.Default = chooseSetting(Found, A.Size, Options);
    if (Options.SurveysSettings)
      KeysLoaded[At] = *Found.Key;
  }
  Data = readSetting(Found, Number::ofSize(A.Size));
}

bool Walker::accessMapValue(const Access &A, Value &Data) {
  if (!checkMapValue(A))
    return false;
  const SpecialField *Field = findField(reg(A.Base), A.Offset);
  if (Field && Field->isPointer())
    return accessKeptPointer(A, *Field, Data);
  if (!checkNoField(A))
    return false;
  if (!A.Writes)
    readConstant(A, Data);
  return true;
}

bool Walker::accessField(const Access &A, std::optional<ContextField> Field,
                         StringRef Owner, Value &Data) {
  // The loader may yet move the access to another field. That changes nothing
  // that follows, if neither holds a pointer.
  bool IsPlain =
      Field && Field->Holds == ContextField::Number &&
      (A.Size < SlotSize ||
       is_contained({ProgramType::Kprobe, ProgramType::Tracepoint,
                     ProgramType::PerfEvent, ProgramType::RawTracepoint},
                    Kind.Type));
  Now.RestsOnLoader |=
      !IsPlain && Callee.empty() && Code.References.contains(At);
  if (!Field)
    return fail(Fault::ContextAccess,
                formatv("{0} programs are not allowed {1} at offset {2} of {3}",
                        getName(Kind.Type), describe(A), A.Offset, Owner));
  if (A.Writes)
    return true;
  switch (Field->Holds) {
  case ContextField::Number:
    return true;
  case ContextField::Packet:
    Data = Value::pointer(ValueKind::Packet);
    break;
  case ContextField::PacketMeta:
    Data = Value::pointer(ValueKind::PacketMeta);
    break;
  case ContextField::PacketEnd:
    Data = Value::pointer(ValueKind::PacketEnd);
    break;
  case ContextField::FlowKeys:
    Data = Value::pointer(ValueKind::FlowKeys);
    break;
  case ContextField::Socket:
    Data = Value::pointer(ValueKind::Socket, unsigned(Field->View));
    break;
  case ContextField::KernelPointer:
    Data = makeObject(Field->TypeName, Value::Trusted);
    break;
  case ContextField::TracepointBuffer:
    Data = Value::pointer(ValueKind::Buffer);
    break;
  }
  if (Field->MayBeNull)
    Data.Flags |= Value::MaybeNull;
  return true;
}

static bool isKnownToBeForX86(const Program &Code) {
  if (Code.KernelTypes || !Code.OwnTypes)
    return Code.KernelTypes;
  const Types &Own = *Code.OwnTypes;
  return any_of(Own[Own.find("pt_regs", BTF::BTF_KIND_STRUCT)].Members,
                [](const Types::Member &M) { return M.Name == "r15"; });
}

bool Walker::access(const Access &A, Value &Data) {
  const Value &Pointer = reg(A.Base);
  FieldAccess AsField = {Pointer.Offset + A.Offset, unsigned(A.Size), A.Writes};
  if (Pointer.has(Value::MaybeNull))
    return failKind(A.Base, "");
  switch (Pointer.Kind) {
  case ValueKind::Stack:
    return A.Writes ? writeStack(A, Data) : readStack(A, Data);
  case ValueKind::MapValue:
    return accessMapValue(A, Data);
  case ValueKind::Packet:
  case ValueKind::PacketMeta:
    return checkPacket(A);
  case ValueKind::MapKey:
  case ValueKind::Memory:
  case ValueKind::Buffer:
  case ValueKind::FlowKeys:
    return checkMemory(A);
  case ValueKind::Context:
    if (Kind.Type == ProgramType::Syscall && !Pointer.Range.isConstant() &&
        has(Capability::VariableSyscallOffsets))
      return checkBounds(A, UINT16_MAX, "the context");
    if (!checkUnmoved(A.Base))
      return false;
    if (is_contained(
            {ProgramType::Tracing, ProgramType::Lsm, ProgramType::StructOps},
            Kind.Type))
      return accessArguments(A, Data);
    if (auto Field = accessContext(Kind, AsField, Kernel);
        Field || !mayReadRegisters(Kind.Type, AsField) ||
        isKnownToBeForX86(Code))
      return accessField(A, Field, "the context", Data);
    needKernelTypes();
    return true;
  case ValueKind::Socket:
    return accessField(
        A, accessSocket(SocketKind(Pointer.Target), AsField, Kernel),
        "this socket", Data);
  case ValueKind::Object:
    return accessObject(A, Pointer, Data);
  case ValueKind::Map:
    return accessObject(
        A, makeObject(getStructureName(Code.Maps[Pointer.Target].Type), 0),
        Data);
  case ValueKind::Arena:
    return true;
  case ValueKind::JumpTable:
    if (A.Writes || A.Size != SlotSize)
      return failKind(A.Base, "a pointer to data");
    Data = Pointer;
    Data.Kind = ValueKind::JumpTarget;
    Data.Offset += A.Offset;
    return checkBounds(
        A, Facts.Slots[Pointer.Target].Refers->Targets.size() * SlotSize,
        "the jump table");
  default:
    if (Pointer.has(Value::MaybePointer))
      return accessObject(A, Value::pointer(ValueKind::Object), Data);
    return failKind(A.Base, "a pointer that can be followed");
  }
}

bool Walker::accessIndirectly(const Access &A) {
  const Value &Pointer = reg(A.Base);
  switch (Pointer.Kind) {
  case ValueKind::MapValue:
    return checkMapValue(A) && checkNoField(A);
  case ValueKind::Packet:
  case ValueKind::PacketMeta:
    return checkPacket(A);
  case ValueKind::MapKey:
  case ValueKind::Memory:
  case ValueKind::Buffer:
    return checkMemory(A);
  case ValueKind::Object:
    if (Value Unused; !Pointer.Target || isTrusted(Pointer))
      return accessObject(A, Pointer, Unused);
    break;
  case ValueKind::Context:
    if (Kind.Type == ProgramType::Syscall)
      return true;
    break;
  default:
    if (Pointer.has(Value::MaybePointer))
      return true;
  }
  return failKind(A.Base, "a pointer to the stack, a map's value or the like");
}

/// The kernel rewrites an access to these, so it can serve only one.
bool Walker::checkSamePointerKind(unsigned Base) {
  ValueKind Is = reg(Base).Kind;
  uint32_t View = Is == ValueKind::Socket ? reg(Base).Target : 0;
  auto [Was, OldView] = std::exchange(PointerKinds[At], {Is, View});
  auto IsRewritten = [](ValueKind Kind) {
    return is_contained({ValueKind::Context, ValueKind::Socket,
                         ValueKind::Object, ValueKind::Arena},
                        Kind);
  };
  if ((Is == Was && View == OldView) || Was <= ValueKind::Scalar ||
      Is == ValueKind::Scalar || !(IsRewritten(Is) || IsRewritten(Was)) ||
      (has(Capability::UntrustedMemory) &&
       std::min(Is, Was) == ValueKind::Object &&
       std::max(Is, Was) == ValueKind::Memory))
    return true;
  return fail(Fault::MixedPointers, Base,
              "is " + describeKind(Code, reg(Base)) +
                  " here, and another kind of pointer on another path");
}

bool Walker::load(Slot I) {
  unsigned Size = getAccessSize(I);
  Value Data = Value::scalar(Number::ofSize(Size));
  Data.Source = At;
  if (!read(I.Src) || !access({I.Src, I.Off, Size, true, false}, Data) ||
      !checkSamePointerKind(I.Src))
    return false;
  bool IsFill = reg(I.Src).is(ValueKind::Stack);
  if (Data.isScalar() && Size < SlotSize) {
    Data.Range.truncate(Size, Kernel);
    if (getMode(I) == AccessMode::MemSx) {
      if (Data.Range.Wide.UMax >> (8 * Size - 1))
        Data.unlink();
      Data.Range.signExtend(Size);
    }
  }
  if (!IsFill) {
    Data.Source = At;
    if (Data.has(Value::MaybeNull))
      Data.Id = makeId();
  }
  copy(I.Dst, Data);
  return true;
}

bool Walker::store(Slot I) {
  bool IsImmediate = getClass(I) == OpClass::St;
  if ((!IsImmediate && !read(I.Src)) || !read(I.Dst))
    return false;
  if (IsImmediate && reg(I.Dst).is(ValueKind::Context) &&
      !has(Capability::ImmediatesToContext))
    return fail(Fault::ContextAccess,
                "this kernel stores no immediate to the context");
  // The kernel cannot follow a number back to a pointer that is stored through.
  if (I.Dst != FramePointer)
    Points->loseTrack(Now, reg(I.Dst));
  Value Immediate = Value::constant(I.Imm);
  Immediate.Source = At;
  return access({I.Dst, I.Off, getAccessSize(I), false, true},
                IsImmediate ? Immediate : reg(I.Src)) &&
         checkSamePointerKind(I.Dst);
}

bool Walker::atomic(Slot I) {
  if (I.Imm == LoadAcquire)
    return load(I);
  if (I.Imm == StoreRelease)
    return store(I);
  bool Compares = I.Imm == AtomicCompareExchange;
  if (!read(I.Src) || !read(I.Dst) || (Compares && !read(0)))
    return false;
  const Value &Pointer = reg(I.Dst);
  if (Pointer.isInPacket() || Pointer.is(ValueKind::Context) ||
      Pointer.is(ValueKind::FlowKeys) || Pointer.is(ValueKind::Socket))
    return fail(Fault::ReadOnly, I.Dst,
                "is " + describeKind(Code, Pointer) +
                    ", where atomic operations are not allowed");
  int64_t Size = getAccessSize(I);
  Value Old = Value::scalar(Number::ofSize(Size)), New = Value::scalar();
  if (!access({I.Dst, I.Off, Size, true, false}, Old) ||
      !access({I.Dst, I.Off, Size, false, true}, New))
    return false;
  if (!Pointer.is(ValueKind::Arena) && !Pointer.isScalar() &&
      (Pointer.Range.Known.Mask |
       (Pointer.Range.Known.Ones + Pointer.Offset + I.Off)) &
          (Size - 1))
    return fail(Fault::Misaligned, I.Dst,
                "is not aligned to the " + Twine(Size) +
                    " bytes of an atomic operation");
  if (I.Imm & AtomicFetch) {
    if (Old.isScalar())
      Old.Range.truncate(Size, Kernel);
    define(Compares ? 0 : I.Src, Old);
  }
  return true;
}
