//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the kernel's functions demand of each kind of argument.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// \p IsExact says that all \p Size bytes are used.
bool Walker::passMemory(unsigned Register, int64_t Size, HelperArgument How,
                        bool IsExact) {
  const Value &Pointer = reg(Register);
  bool MayBeNull = How.has(HelperArgument::MayBeNull);
  if (Pointer.isZero() && MayBeNull && !Size)
    return true;
  if (Pointer.has(Value::MaybeNull) && !MayBeNull)
    return failKind(Register, "");
  Access A = {Register, 0, Size, How.has(HelperArgument::Reads),
              How.has(HelperArgument::Writes)};
  return Pointer.is(ValueKind::Stack) ? passStack(A, !A.Reads && IsExact)
                                      : accessIndirectly(A);
}

/// The size is in the next register.
bool Walker::passSizedMemory(unsigned Register, HelperArgument Memory,
                             bool MayBeEmpty, CallFacts &Call) {
  unsigned Next = Register + 1;
  if (!read(Next))
    return false;
  const Value &Size = reg(Next);
  if (!Size.isScalar())
    return failKind(Next, "a size");
  needPrecision(Size);
  const Bounds<uint64_t> &Range = Size.Range.Wide;
  auto Refuse = [&](const Twine &Why) {
    return fail(Fault::BadSize, Next,
                "is the size for " + Callee + "(), and " + Why);
  };
  if (Range.SMin < 0 || Range.UMax >= MaxPointerOffset)
    return Refuse("can be " + describeRange(Size.Range));
  if (!Range.UMin && !MayBeEmpty)
    return Refuse("may be zero, which that does not allow");
  Call.LargestSize = Range.UMax;
  if (passMemory(Register, Range.UMax, Memory,
                 Size.isConstant() || !Range.UMax))
    return true;
  if (!Size.isConstant())
    Result.SizeRegister = Next;
  return false;
}

bool Walker::passObject(unsigned Register, StringRef Structure) {
  const Value &V = reg(Register);
  if (V.has(Value::MaybePointer) || (V.is(ValueKind::Object) && !V.Target)) {
    needKernelTypes();
    return true;
  }
  if (V.is(ValueKind::Socket))
    return Structure.contains("sock") ||
           failKind(Register, "a pointer to a '" + Structure + "'");
  if (V.is(ValueKind::Map) && Structure == "bpf_map")
    return true;
  if (Structure.empty() && V.has(Value::Allocated) && V.has(Value::PerCpu))
    return true;
  // A tracing program has the kernel's own view of a packet.
  if (Structure == "__sk_buff" && V.is(ValueKind::Object))
    Structure = "sk_buff";
  if (V.is(ValueKind::Object) && V.Range.isZero() &&
      !V.has(Value::PerCpu | Value::UserMemory) &&
      (Structure.empty() || pointsTo(V, Structure)))
    return true;
  if (Structure.empty())
    return failKind(Register, "a pointer to an object of the kernel's");
  return failKind(Register, "a pointer to a '" + Structure + "'");
}

bool Walker::passTrusted(unsigned Register, bool MayBeNull, bool AllowsRcu) {
  Value V = reg(Register);
  if (V.has(Value::MaybeNull) && !MayBeNull)
    return failKind(Register, "");
  V.Flags &= ~Value::MaybeNull;
  if (!V.is(ValueKind::Object) || !V.Target || isTrusted(V) ||
      (AllowsRcu && V.has(Value::Rcu)))
    return true;
  return fail(Fault::Untrusted, Register,
              "may have been freed for all that the kernel knows, and " +
                  Callee + "() needs a trusted pointer");
}

bool Walker::passField(unsigned Register, SpecialField::Kind Wanted,
                       CallFacts &Call) {
  const Value &V = reg(Register);
  const SpecialField *Field = findField(V);
  if (V.is(ValueKind::Object) && !V.Target)
    return giveUp("the kernel's types are needed");
  if (!Field || V.has(Value::MaybeNull | Value::Untrusted) ||
      (Field->Is != Wanted && !(Wanted == SpecialField::OwnedPointer &&
                                Field->Is == SpecialField::PerCpuPointer)))
    return failKind(Register,
                    "a pointer to " + SpecialField{Wanted, 0, 0}.getName());
  Call.Field = *Field;
  if (V.is(ValueKind::MapValue) && Wanted != SpecialField::SpinLock)
    Call.Map = V.Target;
  return true;
}

bool Walker::passString(unsigned Register) {
  const Value &V = reg(Register);
  if (!V.is(ValueKind::MapValue) || !V.Range.isConstant() ||
      Code.Maps[V.Target].Contents.empty())
    return failKind(Register, "a constant string");
  if (!checkMapValue({Register, 0, 1, true, false}))
    return false;
  return is_contained(drop_begin(Code.Maps[V.Target].Contents,
                                 V.Offset + V.Range.getConstant()),
                      0) ||
         fail(Fault::BadArgument, Register, "is a string without an end");
}

bool Walker::passConstant(unsigned Register, CallFacts &Call) {
  const Value &V = reg(Register);
  needPrecision(V);
  if (!V.isConstant())
    return fail(Fault::BadSize, Register,
                "must be a constant for " + Callee + "(), but can be " +
                    describeRange(V.Range));
  Call.Constant = V.Range.getConstant();
  return true;
}

bool Walker::passSocket(unsigned Register, HelperArgument::Kind Takes) {
  const Value &V = reg(Register);
  if (V.is(ValueKind::Socket) && (Takes != HelperArgument::FullSocket ||
                                  SocketKind(V.Target) == SocketKind::Full))
    return true;
  if (Takes == HelperArgument::AnySocketOrKernelPointer)
    return passObject(Register, "sock_common");
  return failKind(Register, Takes == HelperArgument::FullSocket
                                ? "a full socket"
                                : "a socket");
}

bool Walker::passArgument(unsigned Register, const HelperPrototype &Helper,
                          CallFacts &Call) {
  HelperArgument Wanted = Helper.Arguments[Register - 1];
  if (!read(Register))
    return false;
  const Value &V = reg(Register);
  if (Wanted.Takes == HelperArgument::Anything ||
      Wanted.Takes == HelperArgument::MemorySize)
    return true;
  if (V.isInPacket() && !Helper.has(HelperPrototype::TakesPacket) &&
      Kind.Type != ProgramType::CgroupSockopt)
    return fail(Fault::BadArgument, Register,
                "points into the packet, which " + Callee + "() does not take");
  bool IsSized = Wanted.Takes == HelperArgument::Memory && !Wanted.Size;
  if (V.isZero() && Wanted.has(HelperArgument::MayBeNull) && !IsSized)
    return true;
  if (V.has(Value::MaybeNull) && !Wanted.has(HelperArgument::MayBeNull))
    return failKind(Register, "");
  if (V.Reference)
    Call.Reference = V.Reference;
  if (Wanted.has(HelperArgument::Releases))
    Call.Released = Register;
  auto Expect = [&](ValueKind Kind, StringRef Name) {
    return V.is(Kind) || failKind(Register, Name);
  };

  switch (Wanted.Takes) {
  case HelperArgument::Context:
    return Expect(ValueKind::Context, "the context") && checkUnmoved(Register);
  case HelperArgument::Map:
    if (V.has(Value::MaybePointer) || V.is(ValueKind::Object))
      return failKind(Register, "a map");
    Call.Map = V.Target;
    return Expect(ValueKind::Map, "a map");
  case HelperArgument::MapKey:
  case HelperArgument::MapValue:
    return passMapData(Register, Wanted, Code.Maps[*Call.Map]);
  case HelperArgument::Memory:
    if (!IsSized)
      return passMemory(Register, Wanted.Size, Wanted);
    return passSizedMemory(
        Register, Wanted,
        Helper.Arguments[Register].has(HelperArgument::MayBeNull), Call);
  case HelperArgument::AllocationSize:
    return passConstant(Register, Call);
  case HelperArgument::AnySocket:
  case HelperArgument::FullSocket:
  case HelperArgument::AnySocketOrKernelPointer:
    return passSocket(Register, Wanted.Takes);
  case HelperArgument::KernelPointer:
    if (V.has(Value::Untrusted))
      return passTrusted(Register, true, true);
    return passObject(Register, Wanted.TypeName);
  case HelperArgument::PerCpuPointer:
    return V.has(Value::PerCpu | Value::MaybePointer) ||
           (V.is(ValueKind::Object) && !V.Target) ||
           failKind(Register, "the address of a per-CPU variable");
  case HelperArgument::SpinLock:
    return passField(Register, SpecialField::SpinLock, Call);
  case HelperArgument::Timer:
    return passField(Register, SpecialField::Timer, Call);
  case HelperArgument::KernelPointerField:
    return passField(Register, SpecialField::OwnedPointer, Call);
  case HelperArgument::Callback:
    return Expect(ValueKind::Function, "a function");
  case HelperArgument::StackPointer:
    return Expect(ValueKind::Stack, "a pointer to the stack");
  case HelperArgument::ConstantString:
    return passString(Register);
  case HelperArgument::RingbufRecord:
    return V.has(Value::RingbufRecord) ||
           failKind(Register, "a record of a ring buffer");
  case HelperArgument::Dynptr: {
    bool IsNew = Wanted.has(HelperArgument::Writes) &&
                 !Wanted.has(HelperArgument::Reads);
    return passDynptr(Register, IsNew, Call);
  }
  default:
    return true;
  }
}

bool Walker::passMapData(unsigned Register, HelperArgument Wanted,
                         const MapDefinition &Map) {
  bool IsKey = Wanted.Takes == HelperArgument::MapKey;
  if (!IsKey && (Map.Type == MapType::SockMap || Map.Type == MapType::SockHash))
    return passSocket(Register, HelperArgument::AnySocketOrKernelPointer);
  if (!Wanted.has(HelperArgument::Writes))
    Wanted.Flags |= HelperArgument::Reads;
  uint32_t Size = IsKey ? Map.KeySize : Map.ValueSize;
  // The loader must supply the size, which is at least this.
  return passMemory(Register, Size ? Size : sizeof(uint32_t), Wanted);
}
