//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls of the program's own functions, callbacks, and the ways out of them.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

bool Walker::call(Slot I) {
  const Reference *Target = Facts.Slots[At].Refers;
  if (!Target)
    return I.Src ? giveUp("the call names a function by its number")
                 : callHelper(I.Imm);
  switch (Target->Is) {
  case Reference::Function:
    return callFunction(Target->Index);
  case Reference::Kfunc:
    return callKfunc(*Target);
  case Reference::Undefined:
    if (mayGuess())
      return guessCall(*Target);
    Now.RestsOnLoader = false;
    return fail(Fault::UndefinedSymbol,
                "nothing defines the function '" + Target->Name + "'");
  default:
    return fail(Fault::Unresolved, "this kernel lacks " + Target->Name);
  }
}

/// Takes the callee to do what a global function may.
bool Walker::guessCall(const Reference &Target) {
  if (!Target.Type)
    return giveUp("the type of '" + Target.Name + "' is needed");
  const Types &Own = *Code.OwnTypes;
  const Types::Type &Prototype = Own[Own[Target.Type].Referent];
  for (auto [Index, Declared] : enumerate(
           ArrayRef(Prototype.Members).take_front(NumArgumentRegisters))) {
    unsigned Register = Index + 1;
    if (!read(Register))
      return false;
    if (reg(Register).Reference)
      return giveUp("what " + Target.Name + "() releases is not known");
    if (!reg(Register).is(ValueKind::Stack))
      continue;
    std::optional<uint64_t> Size =
        Own.getSize(Own.stripped(Declared.Type).Referent);
    if (!Size.value_or(0))
      return giveUp("what " + Target.Name + "() writes is not known");
    if (!passMemory(Register, *Size,
                    {HelperArgument::Memory, HelperArgument::Writes}))
      return false;
  }
  bool IsPointer = Own.stripped(Prototype.Referent).isPointer();
  finishCall(Now.top(),
             Value::scalar({}, IsPointer ? uint32_t(Value::MaybePointer) : 0));
  loseTrackOfFrame();
  return true;
}

void Walker::clobberArguments(Frame &F) {
  std::fill_n(F.Registers.begin(), FirstSavedRegister, Value());
}

/// Returns null if there are too many.
Frame *Walker::pushFrame(State &S, unsigned Function, Frame::Role Is) {
  if (S.Frames.size() >= getMostFrames()) {
    fail(Fault::CallDepth,
         formatv("'{0}' is called more than {1} frames deep",
                 Code.Functions[Function].Name, getMostFrames()));
    return nullptr;
  }
  Frame &New = S.Frames.emplace_back();
  New.Function = Function;
  New.Is = Is;
  New.CallSite = S.Frames.size() > 1 ? At : Frame::NoCallSite;
  New.Registers[FramePointer] =
      Value::pointer(ValueKind::Stack, S.Frames.size() - 1);
  S.At = Code.Functions[Function].Begin;
  return &New;
}

void Walker::loseTrackOfFrame() {
  if (!has(Capability::PrecisionThroughCalls))
    Points->loseTrack(Now);
}

bool Walker::callFunction(unsigned Function) {
  const Subprogram &Target = Code.Functions[Function];
  if (!Now.Locks.empty() &&
      (Target.IsGlobal || !has(Capability::StaticCallsUnderLock))) {
    Result.Cause = Now.Locks.back().At;
    return fail(Fault::Lock,
                "'" + Target.Name + "' is called while a lock is held");
  }
  if (Target.IsGlobal)
    return callGlobal(Function);
  Frame *New = pushFrame(Now, Function, Frame::Plain);
  if (!New)
    return false;
  Frame &Caller = New[-1];
  std::copy_n(&Caller.Registers[1], NumArgumentRegisters, &New->Registers[1]);
  clobberArguments(Caller);
  loseTrackOfFrame();
  return true;
}

bool Walker::getParameters(unsigned Function,
                           SmallVectorImpl<Parameter> &Found) {
  const Subprogram &F = Code.Functions[Function];
  const Types &Own = *Code.OwnTypes;
  const Types::Type &Prototype = Own[Own[F.Type].Referent];
  auto Refuse = [&](const Twine &Why) {
    return fail(Fault::GlobalSignature,
                "the global function '" + F.Name + "' " + Why);
  };
  if (Prototype.Members.size() > NumArgumentRegisters)
    return giveUp("arguments on the stack are not modelled");
  const Types::Type &Returned = Own.stripped(Prototype.Referent);
  if (!Returned.isInteger() &&
      !(Returned.isVoid() && has(Capability::VoidGlobalFunctions)) &&
      !(Returned.isPointer() && has(Capability::VoidGlobalFunctions)))
    return Refuse("does not return a number");

  auto NamesContext = [&](StringRef Name) {
    StringRef Context = getContextName(Kind.Type);
    // The second is arm64's.
    if (Kind.Type == ProgramType::Kprobe &&
        (Name == "bpf_user_pt_regs_t" ||
         (Name == "user_pt_regs" && !Code.KernelTypes)))
      return true;
    if (is_contained({"__sk_buff", "xdp_md"}, Context) &&
        has(Capability::KernelContextParameters) &&
        Name == getKernelContextName(Kind.Type))
      return true;
    return !Context.empty() && Name == Context;
  };
  for (auto [Index, M] : enumerate(Prototype.Members)) {
    SmallVector<StringRef, 2> Tags = Own.getDeclTags(F.Type, Index);
    auto IsTagged = [&](StringRef Tag) { return is_contained(Tags, Tag); };
    const Types::Type &T = Own.stripped(M.Type);
    const Types::Type &Pointee = Own.stripped(T.Referent);
    Parameter &P = Found.emplace_back();
    if (IsTagged("arg:arena") ||
        (T.isPointer() && Own.hasTypeTag(T.Referent, "arena") &&
         has(Capability::ArenaTypeTags))) {
      P.Takes = Parameter::Arena;
    } else if (T.isInteger()) {
      continue;
    } else if (!T.isPointer()) {
      return Refuse("takes '" + M.Name + "', which is no number or pointer");
    } else if (IsTagged("arg:ctx") || NamesContext(Pointee.Name) ||
               NamesContext(Own[T.Referent].Name)) {
      P.Takes = Parameter::Context;
    } else if (Pointee.Name == "bpf_dynptr") {
      P.Takes = Parameter::Dynptr;
    } else if (IsTagged("arg:trusted") || IsTagged("arg:untrusted")) {
      P = {Parameter::Object,
           IsTagged("arg:trusted") ? Value::Trusted : Value::Untrusted,
           makeObject(dropFlavour(Pointee.Name), 0).Target};
      if (IsTagged("arg:nullable"))
        P.Flags |= Value::MaybeNull;
    } else if (std::optional<uint64_t> Size = Own.getSize(T.Referent);
               Size && has(Capability::GlobalPointerArguments)) {
      P = {Parameter::Memory,
           IsTagged("arg:nonnull") ? 0 : uint32_t(Value::MaybeNull),
           uint32_t(*Size)};
    } else {
      return Refuse("takes '" + M.Name +
                    (Size ? "', a pointer, which this kernel does not allow"
                          : "', which points to something without a size"));
    }
  }
  return true;
}

bool Walker::passParameter(unsigned Register, const Parameter &Wanted) {
  Value &V = reg(Register);
  if (!read(Register))
    return false;
  bool MayBeNull = Wanted.Flags & Value::MaybeNull;
  if (V.isZero() && MayBeNull)
    return true;
  switch (Wanted.Takes) {
  case Parameter::Number:
    return V.isScalar() || failKind(Register, "a number");
  case Parameter::Arena:
    return V.isScalar() || V.is(ValueKind::Arena) ||
           failKind(Register, "a pointer into the arena");
  case Parameter::Context:
    return V.is(ValueKind::Context) ? checkUnmoved(Register)
                                    : failKind(Register, "the context");
  case Parameter::Dynptr: {
    CallFacts Unused;
    return passDynptr(Register, /*IsNew=*/false, Unused);
  }
  case Parameter::Object:
    if (Wanted.Flags & Value::Untrusted)
      return true;
    return passTrusted(Register, MayBeNull, /*AllowsRcu=*/true) &&
           (!Wanted.Detail ||
            passObject(Register, (*Code.KernelTypes)[Wanted.Detail].Name));
  case Parameter::Memory:
    break;
  }
  if (V.has(Value::MaybeNull) && !MayBeNull)
    return failKind(Register, "");
  Access Whole = {Register, 0, Wanted.Detail, true, true};
  return V.is(ValueKind::Stack) ? passStack(Whole, /*IsOverwritten=*/false)
                                : accessIndirectly(Whole);
}

bool Walker::callGlobal(unsigned Function) {
  SmallVector<Parameter, NumArgumentRegisters> Parameters;
  if (!getParameters(Function, Parameters))
    return false;
  Callee = Code.Functions[Function].Name;
  for (auto [Index, P] : enumerate(Parameters))
    if (!passParameter(Index + 1, P))
      return false;
  if (Facts.MovesPacket[Function] && has(Capability::GlobalCallsMovePacket))
    movePacket();
  IsCalled.set(Function);
  clobberArguments(Now.top());
  define(0, Value::scalar());
  loseTrackOfFrame();
  return true;
}

bool Walker::enterGlobal(unsigned Function) {
  SmallVector<Parameter, NumArgumentRegisters> Parameters;
  if (!getParameters(Function, Parameters))
    return false;
  for (auto [Index, P] : enumerate(Parameters)) {
    Value V = Value::scalar();
    if (P.Takes == Parameter::Context)
      V = Value::pointer(ValueKind::Context);
    else if (P.Takes == Parameter::Memory)
      V = Value::memory(P.Detail, P.Flags);
    else if (P.Takes == Parameter::Dynptr)
      V = Value::pointer(ValueKind::Dynptr, unsigned(DynptrKind::Local));
    else if (P.Takes == Parameter::Object)
      V = Value::pointer(ValueKind::Object, P.Detail, P.Flags);
    if (V.has(Value::MaybeNull))
      V.Id = makeId();
    if (V.isScalar() || V.has(Value::MaybeNull))
      V.Flags |= Value::Argument;
    define(Index + 1, V);
  }
  return true;
}

/// The current path is that on which the helper calls back no more.
bool Walker::callBack(unsigned Register, ArrayRef<Value> Arguments) {
  unsigned Function = reg(Register).Target;
  bool Repeats = has(Capability::RepeatedCallbacks);
  State *S = Repeats ? fork(At) : &Now;
  if (!S)
    return false;
  S->top().CallbackRounds += Repeats;
  if (Repeats)
    Now.top().CallbackRounds = 0;
  Frame *New = pushFrame(*S, Function, Frame::Callback);
  if (!New)
    return false;
  llvm::copy(Arguments, &New->Registers[1]);
  loseTrackOfFrame();
  return true;
}

bool Walker::callLater(unsigned Register, unsigned Map, bool MaySleep) {
  unsigned Function = reg(Register).Target;
  State Later;
  Later.IsSleepable = MaySleep;
  Later.Settings = Now.Settings;
  Later.RestsOnLoader = Now.RestsOnLoader;
  Stretches.push_back({StretchBegin, Result.Processed, Now.Stretch});
  Later.Stretch = Stretches.size() - 1;
  Frame *New = pushFrame(Later, Function, Frame::AsyncCallback);
  New->AsyncDepth = Now.Frames[0].AsyncDepth + 1;
  constexpr ValueKind Parts[] = {ValueKind::Map, ValueKind::MapKey,
                                 ValueKind::MapValue};
  for (auto [V, Part] : zip(drop_begin(New->Registers), Parts)) {
    V = Value::pointer(Part, Map);
    V.Source = At;
  }
  IsAsync.set(Function);
  postpone(Later);
  return true;
}

bool Walker::checkResult(int64_t Min, int64_t Max, bool Is32Bit,
                         const Twine &Whose) {
  if (!read(0))
    return false;
  const Value &V = reg(0);
  if (!V.isScalar())
    return fail(Fault::BadResult, 0,
                "is " + describeKind(Code, V) + ", but " + Whose +
                    " must return a number");
  Now.RestsOnLoader |= V.has(Value::FromLoader);
  bool IsExact = has(Capability::PreciseResults);
  if (IsExact || Now.Frames.size() > 1)
    needPrecision(V);
  Number Seen =
      Is32Bit ? Number::between(V.Range.Low.SMin, V.Range.Low.SMax) : V.Range;
  if (IsExact || Min < 0 ? Seen.Wide.SMin >= Min && Seen.Wide.SMax <= Max
                         : Bits::between(Min, Max).contains(Seen.Known))
    return true;
  return fail(Fault::BadResult, 0,
              "can be " + describeRange(Seen) + ", but " + Whose +
                  " must return " + describeRange(Number::between(Min, Max)));
}

bool Walker::returnToCaller() {
  Value Returned = reg(0);
  if (Returned.is(ValueKind::Stack))
    return fail(Fault::StackEscape, 0,
                "points to the stack, and so cannot be returned");
  bool IsCallback = Now.top().Is == Frame::Callback;
  if (IsCallback &&
      !checkResult(0, 1, has(Capability::IntCallbackResults), "a callback"))
    return false;
  unsigned Site = Now.top().CallSite, Depth = Now.Frames.size() - 1;
  Now.Frames.pop_back();
  invalidate(Value::Released, [&](const Value &V) {
    return V.is(ValueKind::Stack) && V.Target == Depth;
  });
  if (IsCallback && has(Capability::RepeatedCallbacks)) {
    Now.At = Site;
    Points->widen(Now, Site, Now.Parent->Depth + 1);
    return true;
  }
  Now.At = Site + 1;
  if (!IsCallback)
    reg(0) = Returned;
  loseTrackOfFrame();
  return true;
}

bool Walker::returnsNothing() const {
  if (Kind.Type != ProgramType::StructOps && Kind.Type != ProgramType::Lsm)
    return false;
  return !AttachPrototype || !AttachPrototype->Referent;
}

bool Walker::exitProgram() {
  HasEnded = true;
  const Frame &F = Now.top();
  StringRef Name = Code.Functions[F.Function].Name;
  if (!checkNothingHeld("the end of '" + Name + "'"))
    return false;
  if (F.Is == Frame::AsyncCallback)
    return checkResult(0, !has(Capability::PreciseResults),
                       has(Capability::IntCallbackResults), "this callback");
  if (F.Function && F.Is != Frame::ExceptionCallback) {
    const Types &Own = *Code.OwnTypes;
    if (!Own.stripped(
                Own[Own[Code.Functions[F.Function].Type].Referent].Referent)
             .isInteger())
      return true;
    return read(0) &&
           (reg(0).isScalar() ||
            fail(Fault::BadResult, 0,
                 "is " + describeKind(Code, reg(0)) +
                     ", but a global function must return a number"));
  }
  if (returnsNothing())
    return true;
  std::optional<ReturnRange> Range = getReturnRange(Kind, Kernel);
  if (!Range)
    return read(0);
  return checkResult(Range->Min, Range->Max, Range->Is32Bit,
                     "a program in '" + Code.Section + "'");
}
