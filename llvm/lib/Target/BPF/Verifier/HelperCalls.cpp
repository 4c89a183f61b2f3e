//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls of helpers: who may make them, what they do, and what they return.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "Verifier/Walker.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

bool Walker::checkCallable(Availability Is) {
  switch (Is) {
  case Availability::Perhaps:
    doubt("whether this program may call " + Callee + "() is not known");
    [[fallthrough]];
  case Availability::Yes:
    return true;
  case Availability::NotYet:
    return fail(Fault::Unavailable,
                getName(Kind.Type) + " programs need a newer kernel to call " +
                    Callee + "()");
  case Availability::NotForThisKind:
    break;
  }
  return fail(Fault::Unavailable,
              getName(Kind.Type) + " programs cannot call " + Callee + "()");
}

bool Walker::checkHelperExists(unsigned Id) {
  Availability Is = getAvailability(Id, Kind, Kernel);
  if (Is != Availability::Perhaps || !isOptional(Id) || !Code.KernelTypes)
    return checkCallable(Is);
  return Code.KernelTypes->find(Callee, BTF::BTF_KIND_FUNC) ||
         fail(Fault::Unavailable,
              "this kernel was built without " + Callee + "()");
}

bool Walker::checkMaySleep() {
  if (!isInRcuSection())
    return true;
  return fail(Fault::Sleep, Callee + "() may sleep, which " +
                                (Now.IsSleepable ? "is not allowed under a lock"
                                                 : "this program must not"));
}

/// The key of a lookup, if the newest kernels see that it is a constant.
std::optional<uint64_t> Walker::findConstantKey() {
  const Value &Key = reg(2);
  if (!has(Capability::ConstantKeyLookups) || !Key.is(ValueKind::Stack) ||
      !Key.Range.isConstant())
    return std::nullopt;
  int64_t Offset = Key.Offset + Key.Range.getConstant();
  Frame &F = Now.Frames[Key.Target];
  if (all_of(seq<int64_t>(Offset, Offset + sizeof(uint32_t)), [&](int64_t At) {
        return At < 0 && F.getByte(At) == StackByte::Zero;
      }))
    return 0;
  const StackSlot &S = F.getSlot(Offset);
  // The kernel counts the spilled bytes from the key on, so it takes the second
  // half of a slot for the whole number there.
  if (S.getSpillSize() != (Offset & (SlotSize - 1)) + sizeof(uint32_t) ||
      !S.Held.isScalar())
    return std::nullopt;
  Now.RestsOnLoader |= S.Held.has(Value::FromLoader);
  if (!S.Held.isConstant())
    return std::nullopt;
  needPrecision(S.Held);
  return S.Held.Range.getConstant();
}

Value Walker::lookUp(unsigned Id, const CallFacts &Call, bool MayBeNull) {
  const MapDefinition &Map = Code.Maps[*Call.Map];
  Value Found = Value::pointer(ValueKind::MapValue, *Call.Map);
  if (Id == MapLookup && Map.KeySize == sizeof(uint32_t) &&
      (Map.Type == MapType::Array || Map.Type == MapType::PerCpuArray) &&
      !(Map.Flags & InnerMap))
    if (std::optional<uint64_t> Key = findConstantKey())
      MayBeNull = *Key >= Map.MaxEntries;
  if (Map.Inner)
    Found = Value::pointer(ValueKind::Map, *Map.Inner);
  else if (Map.Type == MapType::XskMap)
    Found = Value::pointer(ValueKind::Socket, unsigned(SocketKind::Xdp));
  else if (holdsSockets(Map.Type))
    Found = Value::pointer(ValueKind::Socket, unsigned(SocketKind::Full));
  if (Map.Type == MapType::SockMap || Map.Type == MapType::SockHash)
    Found.Id = Found.Reference = acquire();
  if (MayBeNull)
    Found.Flags |= Value::MaybeNull;
  else if (hasLock(Found))
    Found.Id = makeId();
  return Found;
}

Value Walker::getHelperResult(unsigned Id, const HelperPrototype &Helper,
                              const CallFacts &Call) {
  const HelperResult &Gives = Helper.Result;
  Value V = Value::scalar();
  switch (Gives.Gives) {
  case HelperResult::Nothing:
    return {};
  case HelperResult::Number:
    if (Helper.has(HelperPrototype::ResultBoundedBySize))
      return Value::scalar(Number::between(-MaxError, Call.LargestSize));
    if (Id == GetSmpProcessorId && has(Capability::BoundedCpuNumber)) {
      // The bound is the machine's number of CPUs.
      V.Range = Number::between(0, MaxCpus - 1);
      V.Flags |= Value::FromLoader;
    }
    return V;
  case HelperResult::MapValue:
    return lookUp(Id, Call, Gives.MayBeNull);
  case HelperResult::Socket:
    V = Value::pointer(ValueKind::Socket, unsigned(Gives.View));
    break;
  case HelperResult::RingbufRecord:
    V = Value::memory(*Call.Constant, Value::RingbufRecord);
    break;
  case HelperResult::DynptrData:
    V = Value::memory(*Call.Constant);
    V.Dynptr = Call.Dynptr.Id;
    V.Reference = Call.Dynptr.Reference;
    break;
  case HelperResult::KernelPointer:
    V = Gives.TypeName.empty() ? makeKeptPointer(*Call.Field)
                               : makeObject(Gives.TypeName, 0);
    if (Helper.has(HelperPrototype::TrustedResult) &&
        has(Capability::TrustedPointers))
      V.Flags |= Value::Trusted;
    break;
  case HelperResult::PerCpuVariable:
    V = Value::pointer(ValueKind::Object, reg(1).Target,
                       reg(1).Flags & (Value::Allocated | Value::Rcu));
    if (V.Target && !getTypes(V)[V.Target].isRecord())
      V = Value::memory(getTypes(V).getSize(V.Target).value_or(0),
                        Value::ReadOnly);
    break;
  }
  if (Gives.MayBeNull)
    V.Flags |= Value::MaybeNull;
  if (Helper.has(HelperPrototype::Acquires))
    V.Id = V.Reference = acquire();
  else if (Helper.has(HelperPrototype::Casts))
    V.Reference = Call.Reference;
  return V;
}

bool Walker::callHelperCallback(unsigned Id, const CallFacts &Call) {
  auto Made = [&](Value V) {
    V.Source = At;
    return V;
  };
  auto OfMap = [&](ValueKind Part) {
    return Made(Value::pointer(Part, *Call.Map));
  };
  switch (Id) {
  case RunLoop:
    if (has(Capability::RepeatedCallbacks)) {
      needPrecision(reg(1));
      if (Now.top().CallbackRounds >=
          (Options.SurveysSettings && reg(1).has(Value::FromLoader)
               ? MostSurveyedRounds
               : reg(1).Range.Wide.UMax)) {
        Now.top().CallbackRounds = 0;
        return true;
      }
    }
    return callBack(2, {Made(Value::scalar({}, Value::Argument)), reg(3)});
  case ForEachMapElem:
    return callBack(2, {reg(1), OfMap(ValueKind::MapKey),
                        OfMap(ValueKind::MapValue), reg(3)});
  case FindVma:
    return callBack(3, {reg(1), Made(makeObject("vm_area_struct", 0)), reg(4)});
  case UserRingbufDrain:
    return callBack(2, {Made(Value::pointer(ValueKind::Dynptr,
                                            unsigned(DynptrKind::Local))),
                        reg(3)});
  case TimerSetCallback:
    return callLater(2, *Call.Map, /*MaySleep=*/false);
  default:
    return true;
  }
}

bool Walker::callTail(const CallFacts &Call) {
  if (!checkNothingHeld("a tail call"))
    return false;
  // The kernel makes a direct jump of a constant index.
  if (reg(3).isConstant() &&
      reg(3).Range.getConstant() < Code.Maps[*Call.Map].MaxEntries)
    Points->Precision.set(reg(3).Precise);
  if (!has(Capability::TailCallsReturn) || Now.Frames.size() == 1)
    return true;
  // If it succeeds, the other program returns to this function's caller.
  movePacket();
  clobberArguments(Now.top());
  if (!fork(Now.At))
    return false;
  define(0, Value::scalar());
  return returnToCaller();
}

static bool holdsUndefinedMaps(const MapDefinition &Map) {
  return !Map.Inner &&
         (Map.Type == MapType::ArrayOfMaps || Map.Type == MapType::HashOfMaps);
}

/// Whether helper \p Id works on, or yields, a map that the object does not
/// define.
static bool usesUndefinedMap(const Program &Code, unsigned Id,
                             const Value &Map) {
  if (Map.is(ValueKind::Map))
    return Id == MapLookup && holdsUndefinedMaps(Code.Maps[Map.Target]);
  return Map.has(Value::MaybePointer) &&
         is_contained({MapLookup, MapUpdate, MapDelete}, Id);
}

/// All that a helper does, but for its result and its callback.
bool Walker::applyHelper(unsigned Id, CallFacts &Call) {
  if (Call.Map && reg(1).is(ValueKind::Map)) {
    const MapDefinition &Map = Code.Maps[*Call.Map];
    if ((Map.Flags & ReadOnlyForPrograms) &&
        is_contained({MapUpdate, MapDelete, MapPush, MapPop}, Id))
      return fail(Fault::ReadOnly, "the map '" + Map.Name + "' is read-only");
    if (Id == MapLookup && holdsUndefinedMaps(Map))
      return giveUp("the maps inside '" + Map.Name + "' are not defined");
  }
  if (Call.Released && !releaseArgument(*Call.Released))
    return false;
  switch (Id) {
  case TakeSpinLock:
    return lock(1);
  case SpinUnlock:
    return unlock(1);
  case DynptrFromMem:
    if (!reg(1).is(ValueKind::MapValue) && !has(Capability::UntrustedMemory))
      return failKind(1, "a pointer to a map's value");
    return makeDynptr(*Call.NewDynptr, DynptrKind::Local, 0);
  case RingbufReserveDynptr:
    return makeDynptr(*Call.NewDynptr, DynptrKind::Ringbuf, acquire());
  case DynptrWrite:
    if (DynptrKind(Call.Dynptr.Target) == DynptrKind::Skb)
      movePacket();
    return true;
  case GetLocalStorage:
    return reg(2).isZero() ||
           fail(Fault::BadArgument, 2, "must be 0 for " + Callee + "()");
  default:
    return true;
  }
}

bool Walker::callHelper(unsigned Id) {
  const HelperPrototype *Helper = getPrototype(Id, Kind, Kernel);
  if (!Helper)
    return fail(Fault::Unavailable, "there is no helper number " + Twine(Id));
  Callee = Helper->Name;
  if (!checkHelperExists(Id))
    return false;
  if (Helper->has(HelperPrototype::GPLOnly) && !Code.IsGPL)
    return fail(Fault::NotGPL,
                Callee + "() is only for programs under the GPL");
  if (!Now.Locks.empty() && Id != SpinUnlock && Id != TakeSpinLock &&
      !(Id == KptrExchange && has(Capability::ExchangeUnderLock))) {
    Result.Cause = Now.Locks.back().At;
    return fail(Fault::Lock, Callee + "() is called while a lock is held");
  }
  if (Helper->has(HelperPrototype::MaySleep) && !checkMaySleep())
    return false;
  if (usesUndefinedMap(Code, Id, reg(1)) && mayGuess()) {
    finishCall(
        Now.top(),
        Value::scalar({}, Id == MapLookup ? uint32_t(Value::MaybePointer) : 0));
    return true;
  }

  CallFacts Call;
  for (auto [Index, Wanted] : enumerate(Helper->Arguments)) {
    if (Wanted.Takes == HelperArgument::Unused)
      break;
    if (!passArgument(Index + 1, *Helper, Call))
      return false;
    if (Wanted.Takes == HelperArgument::Map &&
        !mayPassMap(Code.Maps[*Call.Map].Type, Id, Kind, Kernel))
      return fail(Fault::BadArgument, Index + 1,
                  "is a " + getName(Code.Maps[*Call.Map].Type) + ", which " +
                      Callee + "() does not take");
  }
  size_t Depth = Now.Frames.size();
  if (!applyHelper(Id, Call) || !callHelperCallback(Id, Call) ||
      (Id == TailCall && !callTail(Call)))
    return false;
  if (Now.Frames.size() < Depth)
    return true;

  Value Returned = getHelperResult(Id, *Helper, Call);
  if (Helper->has(HelperPrototype::MovesPacket) &&
      (Id != TailCall || (has(Capability::GlobalCallsMovePacket) &&
                          !has(Capability::TailCallsReturn))))
    movePacket();
  finishCall(Now.Frames[Depth - 1], Returned);
  return true;
}

void Walker::finishCall(Frame &Caller, Value Returned) {
  clobberArguments(Caller);
  Returned.Source = At;
  Returned.Read = 0;
  if (Returned.has(Value::MaybeNull) && !Returned.Id)
    Returned.Id = makeId();
  Caller.Registers[0] = Returned;
}
