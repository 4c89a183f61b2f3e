//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which remedies a program is given next, and whether they have helped.
//
//===----------------------------------------------------------------------===//

#include "Check/Patient.h"
#include "Support/Options.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "bpf-retry"

using namespace llvm;
using namespace llvm::bpf;
using model::Fault;

/// These only steer the verifier's walk. Each is tried alone, since it may harm
/// as well as help.
static constexpr Remedy Layouts = Remedy::SearchLonger | Remedy::IgnoreValues |
                                  Remedy::KeepOrder | Remedy::ForgetNothing,
                        Gambles = Layouts | Remedy::KeepOr | Remedy::ForgetMore;

static constexpr Remedy Checks = Remedy::Inline | Remedy::CheckAccesses,
                        Counts = Checks | Remedy::CountRounds,
                        Outer = Counts | Remedy::OuterCallbacks,
                        Inner = Outer | Remedy::InnerCallbacks;

/// A walk of more steps than this is worth the trial of other layouts.
static constexpr unsigned SlowWalk = MaxInstructions / 100;

bool bpf::isFaster(const Finding &After, const Finding &Before) {
  return !After.NumInDoubt && After.countRefusals() == Before.countRefusals() &&
         After.MostProcessed < Before.MostProcessed / 8 * 7 &&
         After.Processed <= Before.Processed &&
         After.Code.Code.size() <= Before.Code.Code.size() * 17 / 16;
}

/// What may help against a fault, the cheapest first.
static SmallVector<Remedy> getRemedies(const Finding &Found, const Rejection &R,
                                       Remedy Current) {
  const model::Verdict &Why = R.Why;
  bool IsUntreated = !any(Current & ~Gambles);
  Remedy NoFrames =
      R.Kernel.has(Capability::MayGoto) && any(Current & Remedy::OuterCallbacks)
          ? Remedy::MayGoto
          : Remedy::None;
  // It probably loads with its loader's settings, and the attempts would be
  // slow. But settings seldom shorten a walk.
  if (Why.NeedsOtherSettings && Found.isLarge() &&
      Why.Kind != Fault::TooComplex)
    return {Why.Kind == Fault::TooManyBranches ? Remedy::ShortArmsFirst
                                               : Remedy::None};
  if (Why.Culprit.has(model::Value::Argument))
    return {Checks, Checks | Remedy::InlineGlobals};
  switch (Why.Kind) {
  case Fault::TooManyBranches:
    return {Remedy::ShortArmsFirst,        Counts,  Outer, Inner,
            Inner | Remedy::ForgetAtJoins, NoFrames};
  case Fault::TooComplex:
  case Fault::EndlessLoop:
    // A large program was tuned to load, and may only have an unlucky layout.
    return {IsUntreated && Found.isLarge() ? Remedy::KeepOrder : Remedy::None,
            IsUntreated ? Remedy::ForgetMore : Remedy::None,
            IsUntreated ? Remedy::IgnoreValues : Remedy::None,
            R.Kernel.has(Capability::SharedHalves) ||
                    any(Current & Remedy::CountRounds)
                ? Remedy::None
                : Remedy::KeepOr,
            hasCallbacks(Found.Code) ? Remedy::ForgetCallbackState
                                     : Remedy::None,
            Checks,
            Counts,
            Outer,
            Inner,
            Inner | Remedy::ForgetAtJoins,
            NoFrames};
  case Fault::MisjudgedCallback:
    return {Remedy::ForgetCallbackState, Outer,
            any(Current & Remedy::OuterCallbacks) ? Remedy::MayGoto
                                                  : Remedy::None};
  case Fault::NotAPointer:
  case Fault::PacketBounds:
  case Fault::PacketOffset:
  case Fault::PointerArithmetic:
  case Fault::UnboundedOffset:
  case Fault::MemoryBounds:
  case Fault::StackBounds:
  case Fault::SpecialField:
  case Fault::Misaligned:
  case Fault::BadSize:
    // A loop that the verifier walks once too often runs out of its object.
    return {Checks, Outer, Checks | Remedy::InlineGlobals,
            checksAtRunTime() ? NoFrames : Remedy::None};
  case Fault::UnsetStack:
    return {Remedy::ClearArrays, Remedy::Inline | Remedy::ClearArrays};
  case Fault::NullPointer:
    // The optimizer drops a context that only a global function's type needs.
    if (!Why.Callers.empty() && Found.Code.References.contains(*Why.At))
      return {checksAtRunTime() ? Checks : Remedy::Inline};
    // It is luck whether the newest kernels see that a key is constant.
    return {Checks};
  case Fault::BadResult:
    return {Checks | Remedy::CheckResult};
  case Fault::StackDepth:
    return {Remedy::ComputeLate, Remedy::Inline,
            Remedy::Inline | Remedy::InlineGlobals, NoFrames};
  case Fault::ContextAccess:
  case Fault::MixedPointers:
    // A function may have been given a field's address.
    return {Why.Callers.empty() ? Remedy::None : Remedy::Inline};
  case Fault::Lock:
  case Fault::CallDepth:
  case Fault::StackEscape:
    return {Remedy::Inline, Remedy::Inline | Remedy::InlineGlobals};
  case Fault::GlobalSignature:
    return {Remedy::InlineGlobals, Remedy::Inline | Remedy::InlineGlobals};
  default:
    return {};
  }
}

/// Inlining a global function takes from every kernel a target for `freplace`,
/// and a walk that is made only once. An old kernel is worth less than that.
static Remedy spareGlobals(Remedy Wanted, KernelVersion Kernel) {
  if (!any(Wanted & Remedy::InlineGlobals) || getPromisedKernel() ||
      Kernel.has(Capability::LazyGlobalFunctions))
    return Wanted;
  return (Wanted & ~Remedy::InlineGlobals) | Remedy::InlineUnfitGlobals;
}

bool bpf::losesKernel(const Finding &After, const Finding &Before) {
  auto IsNew = [&](const Rejection &R) {
    // Another order of the walk may only have put the fault behind a guess.
    auto IsSame = [&](const Rejection &Old) {
      return Old.Kernel == R.Kernel && Old.Why.Kind == R.Why.Kind;
    };
    return !Before.hasFaultOn(R.Kernel) ||
           (After.NeedsGuess && any_of(Before.Rejections, IsSame));
  };
  return any_of(After.Latent, IsNew) ||
         any_of(After.Rejections, [&](const Rejection &New) {
           return none_of(Before.Rejections, [&](const Rejection &Old) {
             return Old.Kernel == New.Kernel &&
                    (New.Why.Kind != Fault::MisjudgedCallback ||
                     Old.Why.Kind == Fault::MisjudgedCallback);
           });
         });
}

/// Whether old kernels are won at too high a price for the new ones. Where the
/// program's callbacks and global functions are inlined, each call is walked.
static bool isTooDear(const Finding &After, const Finding &Before) {
  auto Won = find_if(Before.Rejections, [&](const Rejection &R) {
    return !hasKernel(After.Rejections, R.Kernel);
  });
  auto CountParts = [](const Finding &F) {
    return hasCallbacks(F.Code) +
           count_if(F.Code.Functions,
                    std::mem_fn(&model::Subprogram::IsGlobal));
  };
  if (getPromisedKernel() || Won == Before.Rejections.end() ||
      Won->Kernel.has(Capability::LazyGlobalFunctions) ||
      CountParts(After) >= CountParts(Before) ||
      any_of(Before.Rejections, [](const Rejection &R) {
        return R.Why.Kind == Fault::MisjudgedCallback;
      }))
    return false;
  if (Won->Kernel.has(Capability::LoopHelper))
    return After.Processed > std::max(10 * SlowWalk, 4 * Before.Processed);
  // This one lacks what the author has chosen to use.
  constexpr size_t FewSlots = 32;
  size_t Slots = Before.Code.Code.size();
  return After.Processed > std::max(SlowWalk / 10, Before.Processed / 8 * 9) ||
         After.Code.Code.size() > Slots + std::max(FewSlots, Slots / 8);
}

bool bpf::risksNewestKernel(const Finding &After, const Finding &Before) {
  if (!Before.hasFaults() || hasKernel(Before.Rejections, NewestKernel) ||
      (Before.hasFaultOn(NewestKernel) && !After.hasFaultOn(NewestKernel)))
    return false;
  // A loop that was a callback may have no end, where the model cannot see it.
  return isTooDear(After, Before) ||
         (After.IsUnsure && hasCallbacks(Before.Code) &&
          !hasCallbacks(After.Code)) ||
         After.dependsMoreOnSettings(Before);
}

/// The loader may never lead to a latent fault, so the program must keep its
/// global functions and need no more privileges. A large one is slow to try.
static bool suitsLatentFault(Remedy More, const Finding &First) {
  if (First.isLarge() || mayBeUnprivileged(First.Code.Section))
    return More == Remedy::ForgetNothing;
  return !any(More & Remedy::InlineGlobals);
}

bool Patient::chooseRemedy(const Finding &Found) {
  // A program that was only slow needs no cure for a layout that failed.
  if (!First->hasFaults())
    return false;
  for (const Rejection &R :
       concat<const Rejection>(Found.Rejections, Found.Latent)) {
    bool WasLatent = hasKernel(First->Latent, R.Kernel) ||
                     hasKernel(Found.Latent, R.Kernel) ||
                     First->Rejections.empty();
    SmallVector<Remedy> Options = getRemedies(Found, R, Current);
    // Something that was not in sight may have needed what was forgotten.
    if (Found.Forgets)
      Options.insert(Options.begin(), Remedy::ForgetNothing);
    for (Remedy More : Options)
      if (Remedy Next = (Current & ~Gambles) | spareGlobals(More, R.Kernel);
          !Tried.count(Next) &&
          (!WasLatent || suitsLatentFault(More, *First))) {
        Current = Next;
        return true;
      }
  }
  return false;
}

void Patient::noteIfWithheld(const Finding &Found) {
  // A guess may be wrong: another object's constant may bound a loop.
  if (First->NeedsGuess || !hasKernel(First->Latent, NewestKernel) ||
      Found.hasFaultOn(NewestKernel) || Found.Rejections.empty() ||
      !losesKernel(Found, *First))
    return;
  KernelVersion From = KernelVersion::firstWith(any(Current & Remedy::MayGoto)
                                                    ? Capability::MayGoto
                                                    : Capability::LoopHelper);
  if (Found.Rejections[0].Kernel < From)
    CurableFrom = std::min(CurableFrom.value_or(From), From);
}

void Patient::review(const Finding *Found) {
  IsInTreatment = false;
  if (!Found) {
    // The record for a callback may have made a frame too large.
    IsInTreatment = any(Current & Remedy::OuterCallbacks) &&
                    !any(Current & Remedy::MayGoto);
    Current |= Remedy::MayGoto;
    return;
  }
  LLVM_DEBUG({
    dbgs() << Name << " with remedies " << to_underlying(Current) << ":\n";
    for (const Rejection &R : Found->Rejections)
      dbgs() << "  " << R.Kernel.str() << ": " << R.Why.getSentence() << '\n';
    for (const Rejection &R : Found->Latent)
      dbgs() << "  " << R.Kernel.str() << ", latent: " << R.Why.getSentence()
             << '\n';
  });
  Outcome Now(*Found);
  bool IsBetter =
      (any(Best) ? Now < BestOutcome
                 : Now.Faults < BestOutcome.Faults ||
                       (any(Current & Gambles) && isFaster(*Found, *First))) &&
      !losesKernel(*Found, *First);
  bool IsRisky =
      IsBetter && any(Current & ~Gambles) && risksNewestKernel(*Found, *First);
  if (IsBetter && !IsRisky) {
    BestOutcome = Now;
    Best = Current;
  }
  Tried.insert(Current);
  noteIfWithheld(*Found);
  // As a callback again, a loop takes one walk for any number of rounds.
  if (IsRisky && hasCallbacks(First->Code) && !Tried.count(Current | Outer)) {
    Current |= Outer;
    IsInTreatment = true;
    return;
  }
  IsInTreatment = chooseRemedy(*Found);
  if (IsInTreatment)
    return;
  // A long walk is a slow load, and leaves no room for the model's error.
  if (Found->MostProcessed > MaxInstructions / 50 &&
      any(Current & Remedy::OuterCallbacks)) {
    Current |= Remedy::InnerCallbacks | Remedy::ForgetAtJoins;
    IsInTreatment = !Tried.count(Current);
  }
  if (IsInTreatment || !MayGamble || BestOutcome.Processed <= SlowWalk)
    return;
  for (Remedy Layout : {Remedy::ForgetMore, Remedy::SearchLonger,
                        Remedy::KeepOrder, Remedy::ForgetNothing})
    if (Current = (Best & ~Layouts) | Layout;
        !Tried.count(Current) &&
        (Layout != Remedy::ForgetNothing || Found->Forgets)) {
      IsInTreatment = true;
      return;
    }
}

StringSet<> bpf::findSlowPrograms(const Examination &Object) {
  // A better layout takes a second compilation of the whole module.
  constexpr size_t FewSlots = 2000, MostSlots = 8000, FewestStepsPerSlot = 3;
  size_t Slots = 0;
  for (const Finding &F : Object.getFindings())
    Slots += F.Code.Code.size();
  StringSet<> Slow;
  for (const Finding &F : Object.getFindings()) {
    // The search for a layout does not follow calls.
    bool IsPromising =
        F.Code.Functions.size() == 1 &&
        F.MostProcessed > FewestStepsPerSlot * F.Code.Code.size();
    if ((F.MostProcessed > SlowWalk || !F.Rejections.empty()) &&
        Slots <= (IsPromising ? MostSlots : FewSlots))
      Slow.insert(F.Code.Name);
  }
  return Slow;
}
