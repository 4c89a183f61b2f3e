//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order of the walk: depth first, and at a branch, straight on first.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

Walker::Walker(const Program &Code, const VerifierOptions &Options,
               const Flow &Facts, const Assignment &Fixed)
    : Code(Code), Options(Options), Kernel(Options.Kernel), Kind(*Code.Kind),
      Facts(Facts), Fixed(Fixed), PointerKinds(Code.Code.size()),
      IsCalled(Code.Functions.size(), !has(Capability::LazyGlobalFunctions)),
      IsAsync(Code.Functions.size()),
      KeepsFastcallSpills(Code.Functions.size()) {
  Result.Settings = Fixed;
  Result.StackDepths.resize(Code.Functions.size());
  Result.Visits.resize(Code.Code.size());
  Points.emplace(Code, Kernel, Facts, 0, 0);
  if (has(Capability::StaticLiveness))
    Live.emplace(Code, Kernel, Facts, [&](Given Setting) {
      std::optional<uint64_t> Chosen = findFixed(*Setting.Key);
      bool KeepsDefault = Options.AnySettingsWillDo && !Options.LeastSetting &&
                          !Options.SurveysSettings;
      return Chosen || !KeepsDefault ? Chosen : Setting.Default;
    });
}

bool Walker::fail(Fault Why, const Twine &Reason) {
  Result.Is = Verdict::Rejected;
  Result.Kind = Why;
  Result.Reason = Reason.str();
  Result.At = At;
  for (const Frame &F : drop_begin(Now.Frames))
    Result.Callers.push_back(F.CallSite);
  Result.Path = {{StretchBegin, Result.Processed}};
  for (unsigned Index = Now.Stretch; Index; Index = Stretches[Index].Previous)
    Result.Path.push_back({Stretches[Index].Begin, Stretches[Index].End});
  std::reverse(Result.Path.begin(), Result.Path.end());
  return false;
}

bool Walker::fail(Fault Why, unsigned Register, const Twine &Predicate) {
  Result.Subject = Register;
  Result.Culprit = reg(Register);
  return fail(Why, Predicate);
}

bool Walker::failKind(unsigned Register, const Twine &Wanted) {
  const Value &V = reg(Register);
  if (V.has(Value::Stale))
    return fail(Fault::StalePacket, Register,
                "points into the packet, which may have moved");
  if (V.has(Value::Released))
    return fail(Fault::UseAfterRelease, Register,
                "is used after it was released");
  if (V.has(Value::MaybeNull))
    return fail(Fault::NullPointer, Register, "may be null here");
  if (V.isZero())
    return fail(Fault::NullPointer, Register, "is null here");
  if (V.has(Value::MaybePointer))
    return giveUp("the kernel's types are needed");
  if (Callee.empty())
    return fail(Fault::NotAPointer, Register,
                "is " + describeKind(Code, V) + ", not " + Wanted);
  return fail(Fault::BadArgument, Register,
              "is " + describeKind(Code, V) + ", but " + Callee + "() needs " +
                  Wanted);
}

bool Walker::mayGuess() {
  Result.NeedsGuess |= !Options.Guesses;
  return Options.Guesses;
}

bool Walker::giveUp(const Twine &Lack) {
  fail(Fault::Malformed, Lack);
  Result.Is = Verdict::Unknown;
  return false;
}

void Walker::doubt(const Twine &Lack) {
  if (!Doubt)
    Doubt = {Lack.str(), At};
}

void Walker::needKernelTypes() { doubt("the kernel's types are needed"); }

State &Walker::postpone(const State &Later) {
  if (NumPending == Pending.size())
    Pending.emplace_back();
  return Pending[NumPending++] = Later;
}

State *Walker::fork(unsigned Target) {
  if (NumPending >= MaxPendingBranches) {
    fail(Fault::TooManyBranches, "more than " + Twine(MaxPendingBranches) +
                                     " branches are open at once");
    return nullptr;
  }
  Checkpoints::fork(Now);
  Result.Trail.back().Forks = true;
  Stretches.push_back({StretchBegin, Result.Processed, Now.Stretch});
  State &Other = postpone(Now);
  Other.At = Target;
  Other.TrailLength = Result.Trail.size();
  Other.Stretch = Stretches.size() - 1;
  return &Other;
}

bool Walker::step(Slot I) {
  if (I.Dst == FramePointer && !isJump(I) && !isStore(I))
    return fail(Fault::Malformed, "the frame pointer is read-only");
  switch (getClass(I)) {
  case OpClass::Alu32:
  case OpClass::Alu64:
    return getAluOp(I) == AluOp::Mov ? move(I) : calculate(I);
  case OpClass::Ld:
    return isWideLoad(I) ? loadWide(I) : loadLegacy(I);
  case OpClass::Ldx:
    return load(I);
  case OpClass::St:
  case OpClass::Stx:
    return getMode(I) == AccessMode::Atomic ? atomic(I) : store(I);
  default:
    break;
  }
  ++Jumps;
  switch (getJumpOp(I)) {
  case JumpOp::Always:
    if (hasSourceRegister(I))
      return jumpThroughTable(I);
    Now.At = getJumpTarget(I, At);
    return true;
  case JumpOp::Call:
    return call(I);
  case JumpOp::Exit:
    return Now.Frames.size() > 1 ? returnToCaller() : exitProgram();
  case JumpOp::MayGoto:
    return mayGoto(I);
  default:
    return branch(I);
  }
}

bool Walker::walkPath(Observer Watch) {
  StretchBegin = Result.Processed;
  Result.Trail.resize(Now.TrailLength);
  for (HasEnded = false; !HasEnded;) {
    At = Now.At;
    if (++Result.Processed > MaxInstructions)
      return fail(Fault::TooComplex,
                  "the walk takes more than a million instructions");
    if (Result.Processed > Options.Budget)
      return giveUp("the walk is over its budget");
    ++Result.Visits[At];
    Result.Trail.push_back({At, false});

    const SlotFacts &Here = Facts.Slots[At];
    if (Here.IsPrunePoint) {
      if (Live)
        Live->forgetDead(Now);
      Checkpoints::Outcome Seen = Points->visit(Now, Result.Processed, Jumps);
      if (Seen == Checkpoints::EndlessLoop)
        return fail(Fault::EndlessLoop,
                    "this loop can come round with nothing changed");
      if (Seen == Checkpoints::Pruned)
        break;
    }
    IsNoted = Here.IsJumpPoint;
    Now.HistoryLength += IsNoted;
    Slot I = Code.Code[At];
    Now.At += 1 + isWideLoad(I);
    Callee = {};
    if (!Watch) {
      if (!step(I))
        return false;
      continue;
    }
    State Before = Now;
    bool GoesOn = step(I);
    Watch(Result.Processed - 1, At, Before, Now);
    if (!GoesOn)
      return false;
  }
  Points->endPath(Now);
  return true;
}

bool Walker::excuseFault() {
  if (!Options.SurveysSettings || Result.Is != Verdict::Rejected ||
      Result.Kind == Fault::TooComplex)
    return false;
  Result.Is = Verdict::Unknown;
  // A loader knows what its kernel has.
  Result.HasExcusedFault |=
      !is_contained({Fault::Unavailable, Fault::Unresolved}, Result.Kind);
  Points->endPath(Now);
  return true;
}

bool Walker::walkFunction(unsigned Function, Observer Watch) {
  auto [Instructions, JumpsThen] = Points->getCountsAtNewest();
  Points.emplace(Code, Kernel, Facts, Instructions, JumpsThen);
  Now = State();
  Now.IsSleepable = Kind.IsSleepable;
  At = Code.Functions[Function].Begin;
  StretchBegin = Result.Processed;
  pushFrame(Now, Function,
            Function == Code.ExceptionCallback ? Frame::ExceptionCallback
                                               : Frame::Plain);
  if (!Function)
    define(1, Value::pointer(ValueKind::Context));
  else if (!enterGlobal(Function))
    return false;

  while (walkPath(Watch) || excuseFault()) {
    if (!NumPending)
      return true;
    std::swap(Now, Pending[--NumPending]);
  }
  return false;
}

Verdict Walker::run(Observer Watch) {
  if (Code.ExceptionCallback)
    IsCalled.set(*Code.ExceptionCallback);
  BitVector IsWalked(Code.Functions.size());
  auto WalkGlobals = [&] {
    for (bool Found = true; std::exchange(Found, false);)
      for (unsigned F = 1; F < Code.Functions.size(); ++F) {
        if (!Code.Functions[F].IsGlobal || !IsCalled[F] || IsWalked[F])
          continue;
        IsWalked[F] = Found = true;
        if (!walkFunction(F, Watch))
          return false;
      }
    return true;
  };
  bool IsLazy = has(Capability::LazyGlobalFunctions);
  if ((IsLazy || WalkGlobals()) && walkFunction(0, Watch) && WalkGlobals() &&
      checkStackDepth()) {
    Result.Is = Doubt ? Verdict::Unknown : Verdict::Accepted;
    if (Doubt)
      std::tie(Result.Reason, Result.At) = *Doubt;
  }
  return std::move(Result);
}
