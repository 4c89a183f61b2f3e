//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler knows no kernel's types and no loader's settings. A program that
// is rejected with the values in its object is worth a remedy, but a warning
// only if no others could save it.
//
//===----------------------------------------------------------------------===//

#include "Check/Examination.h"
#include "Check/Walks.h"
#include "Expand/Stops.h"
#include "Support/Options.h"
#include "Support/Remedies.h"
#include "Verifier/Opcodes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// Those that must load the program, newest first.
static SmallVector<KernelVersion> getKernels() {
  KernelVersion Oldest =
      std::max(getPromisedKernel().value_or(OldestKernel), OldestKernel);
  SmallVector<KernelVersion> Kernels;
  for (KernelVersion Kernel : reverse(TestedKernels))
    if (Oldest < Kernel)
      Kernels.push_back(Kernel);
  Kernels.push_back(Oldest);
  return Kernels;
}

bool bpf::hasKernel(ArrayRef<Rejection> Rejections, KernelVersion Kernel) {
  return any_of(Rejections,
                [&](const Rejection &R) { return R.Kernel == Kernel; });
}

bool bpf::hasCallbacks(const Program &Code) {
  return any_of(Code.References, [&](const auto &Entry) {
    return Entry.second.Is == Reference::Function &&
           isWideLoad(Code.Code[Entry.first]);
  });
}

bool Finding::dependsMoreOnSettings(const Finding &Before) const {
  constexpr unsigned FewSteps = 2000, MostGrowth = 4;
  if (!ReadsSettings)
    return false;
  for (uint64_t Least : {3, 1 << 20})
    if (loadsWithSettingsOf(Before.Code, Least) &&
        !loadsWithSettingsOf(Code, Least))
      return true;
  // What other settings add to the walk.
  auto GetExcess = [](const Finding &F) {
    unsigned Steps = survey(F.Code, NewestKernel).Processed;
    return Steps - std::min(Steps, F.Processed);
  };
  unsigned Excess = GetExcess(*this);
  return Excess > FewSteps && Excess > MostGrowth * GetExcess(Before);
}

static bool beginsRecordOfStop(const Program &Code, unsigned At) {
  auto Found = Code.References.find(At);
  return Found != Code.References.end() &&
         Found->second.Is == Reference::MapValue &&
         Code.Maps[Found->second.Index].Name == StopRecord::getSection();
}

/// The first slot that only \p Repeated has reached. The stop after a check
/// that cannot fail is no loss.
static std::optional<unsigned>
findMissed(const Program &Code, const Verdict &Once, const Verdict &Repeated) {
  if (Once.Is == Verdict::Rejected)
    return std::nullopt;
  bool IsInStop = false;
  for (auto [At, Visits] : enumerate(zip(Once.Visits, Repeated.Visits))) {
    IsInStop |= !checksAtRunTime() && beginsRecordOfStop(Code, At);
    if (!std::get<0>(Visits) && std::get<1>(Visits) && !IsInStop)
      return At;
    // For some value of a setting, only a later round passes this test.
    if (Once.SettingsTested.lookup(At) &&
        Repeated.SettingsTested.contains(At) &&
        !Repeated.SettingsTested.lookup(At))
      return At;
    IsInStop &= !isJump(Code.Code[At]);
  }
  return std::nullopt;
}

/// Turns \p Result into a rejection if its kernel misjudges callbacks, and so
/// takes live code for dead. Two neighbouring versions tell that from all else
/// in which kernels differ.
static void checkCallbacks(const Program &Code, const Verdict &Newer,
                           Verdict &Result) {
  static constexpr std::pair<Capability, StringLiteral> Flaws[] = {
      {Capability::RepeatedCallbacks,
       "a callback that runs more than once can lead here, but the verifier "
       "walks it once, and deletes this code"},
      {Capability::PrecisionThroughStackPointers,
       "a number that is read through a pointer to the stack can lead here, "
       "but the verifier has seen only another, and deletes this code"}};
  bool IsSuspect = findMissed(Code, Result, Newer).has_value();
  // The code in question may lie behind a setting that is off, or a guess.
  bool MayHide = Result.NeedsGuess ||
                 (Result.Is != Verdict::Rejected && Result.ReadsSettings);
  for (auto [Cure, Reason] : Flaws) {
    KernelVersion First = KernelVersion::firstWith(Cure),
                  Before(First.getMajor(), First.getMinor() - 1);
    std::optional<unsigned> At;
    if (IsSuspect)
      At = findMissed(Code, ask(Code, Before), ask(Code, First));
    if (!At && MayHide)
      if (Verdict Once = survey(Code, Before); Once.Processed <= LongestSurvey)
        At = findMissed(Code, Once, survey(Code, First));
    if (At) {
      Result.At = At;
      Result.Is = Verdict::Rejected;
      Result.Kind = Fault::MisjudgedCallback;
      Result.Reason = Reason;
      return;
    }
  }
}

/// Finds out whether other settings would help, if a warning hangs on it.
static void settle(Finding &F) {
  for (Rejection &R : F.Rejections) {
    if (R.Why.NeedsOtherSettings)
      R.Why = ask(F.Code, R.Kernel, /*TriesSettings=*/true);
    if (R.Why.NeedsOtherSettings || R.Why.Kind == Fault::MisjudgedCallback) {
      F.IsRejectedByAll = false;
      return;
    }
  }
}

/// A fault that is worth a remedy, though no warning.
static Verdict makeDoubt(Fault Kind) {
  Verdict Doubt;
  Doubt.Is = Verdict::Unknown;
  Doubt.Kind = Kind;
  return Doubt;
}

static void examine(Finding &F, bool IsSuspect, bool IsRough) {
  SmallVector<KernelVersion> Kernels = getKernels();
  bool HasCallbacks = hasCallbacks(F.Code);
  Verdict Newer;
  for (auto [Index, Kernel] : enumerate(Kernels)) {
    // A large program has mostly been tuned to the verifier already, and
    // walking it for each kernel would take as long as compiling it.
    if (F.isLarge() && !IsSuspect && Newer.Processed && !getPromisedKernel() &&
        (F.Rejections.empty() || Newer.NeedsOtherSettings) &&
        !(HasCallbacks && F.Processed < MaxPendingBranches)) {
      F.NumInDoubt = F.Rejections.empty() ? 0 : Kernels.size() - Index;
      break;
    }
    Verdict Result = IsRough && Newer.Kind == Fault::TooComplex
                         ? Newer
                         : ask(F.Code, Kernel);
    if (HasCallbacks && !Kernel.has(Capability::RepeatedCallbacks))
      checkCallbacks(F.Code, Newer, Result);
    F.ReadsSettings |= Result.ReadsSettings;
    F.NeedsGuess |= Result.NeedsGuess;
    F.IsUnsure |=
        !Index && (Result.Is == Verdict::Unknown || Result.NeedsGuess);
    if (isFault(F.Code, Result)) {
      F.Rejections.push_back({Kernel, Result});
    } else {
      F.Processed = F.Processed ? F.Processed : Result.Processed;
      F.MostProcessed = std::max(F.MostProcessed, Result.Processed);
      // It depends on the release.
      if (Result.ReadsBelowStack &&
          !Kernel.has(Capability::UnsetStackReadsFromTheStart))
        F.Rejections.push_back({Kernel, makeDoubt(Fault::UnsetStack)});
    }
    Newer = std::move(Result);
  }
  F.IsRejectedByAll = F.Rejections.size() == Kernels.size();
  if (!IsRough && (F.IsRejectedByAll || getPromisedKernel()))
    settle(F);
}

static void tryOtherSettings(Finding &F, bool IsSuspect) {
  SmallVector<KernelVersion> Kernels = getKernels();
  erase_if(Kernels, [&](KernelVersion Kernel) {
    return hasKernel(F.Rejections, Kernel);
  });
  // The oldest kernel is mostly the hardest to please.
  if (Kernels.empty() || F.NumInDoubt ||
      (!IsSuspect && !mayHaveLatentFault(F.Code, Kernels.back())))
    return;
  for (KernelVersion Kernel : Kernels)
    if (!F.Latent.empty() && F.Latent.back().Why.Kind == Fault::TooComplex)
      F.Latent.push_back({Kernel, F.Latent.back().Why});
    else if (std::optional<Verdict> Why = findLatentFault(F.Code, Kernel))
      F.Latent.push_back({Kernel, std::move(*Why)});
}

Examination::Examination(SmallString<0> Object, const Module &Compiled,
                         const StringSet<> &Exempt, const Suspicions &Suspects,
                         bool IsRough)
    : Bytes(std::move(Object)),
      Contents(expectedToOptional(loader::Object::read(getObject(), Given))) {
  for (unsigned N = 0; Contents && N < Contents->getNumPrograms(); ++N)
    if (!Exempt.contains(Contents->getProgramName(N))) {
      Finding &F = Findings.emplace_back();
      F.Code = Contents->link(N);
      for (const Subprogram &S : F.Code.Functions)
        if (const Function *Source = Compiled.getFunction(S.Name))
          F.Forgets |= isForgetful(*Source);
      examine(F, F.Forgets || Suspects.OnEveryKernel.contains(F.Code.Name),
              IsRough);
      // Code behind a setting may need what the verifier was made to forget.
      bool IsSuspect =
          F.Forgets || Suspects.WithOtherSettings.contains(F.Code.Name) ||
          (F.NeedsGuess && Suspects.OnEveryKernel.contains(F.Code.Name));
      if ((F.ReadsSettings || F.NeedsGuess) && (IsSuspect || !F.isLarge()))
        tryOtherSettings(F, IsSuspect);
    }
}

const Finding *Examination::find(StringRef Program) const {
  auto Found = find_if(
      Findings, [&](const Finding &F) { return F.Code.Name == Program; });
  return Found == Findings.end() ? nullptr : &*Found;
}
