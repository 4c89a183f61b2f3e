//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No list of a loader's settings is at hand. So all are raised to a small
// number, what is on is tried off, and each gets the numbers that the program
// compares it with.
//
//===----------------------------------------------------------------------===//

#include "Check/Walks.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"
#include <set>

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// Any other name may be defined in an object that is linked later.
static bool isInCLibrary(StringRef Name) {
  LibFunc Unused;
  return TargetLibraryInfoImpl(Triple()).getLibFunc(Name, Unused);
}

bool bpf::isFault(const Program &Code, const Verdict &Result) {
  if (Result.Is == Verdict::Rejected && Result.Kind == Fault::UndefinedSymbol)
    return isInCLibrary(Code.References.at(*Result.At).Name);
  if ((Result.Is != Verdict::Rejected && !Result.NeedsOtherSettings) ||
      Result.Kind == Fault::Unresolved)
    return false;
  return getProgramKind(Code.Section) ||
         !is_contained({Fault::ContextAccess, Fault::Unavailable,
                        Fault::BadResult, Fault::ReadOnly, Fault::Sleep},
                       Result.Kind);
}

static VerifierOptions getOptions(KernelVersion Kernel, uint64_t Least = 0) {
  VerifierOptions Options;
  Options.Kernel = Kernel;
  Options.AnySettingsWillDo = true;
  Options.TriesSettings = false;
  Options.LeastSetting = Least;
  Options.Guesses = true;
  return Options;
}

Verdict bpf::ask(const Program &Code, KernelVersion Kernel,
                 bool TriesSettings) {
  VerifierOptions Options = getOptions(Kernel);
  Options.TriesSettings = TriesSettings;
  Options.Guesses = false;
  return verify(Code, Options);
}

Verdict bpf::survey(const Program &Code, KernelVersion Kernel, uint64_t Least) {
  VerifierOptions Options = getOptions(Kernel, Least);
  Options.Budget = LongestSurvey;
  Options.SurveysSettings = true;
  return verify(Code, Options);
}

bool bpf::loadsWithSettingsOf(const Program &Code, uint64_t Least) {
  VerifierOptions Options = getOptions(NewestKernel, Least);
  Options.Budget = LongestSurvey;
  Verdict Result = verify(Code, Options);
  return !isFault(Code, Result) && Result.Processed <= LongestSurvey;
}

static constexpr uint64_t UsualSetting = 3;

static bool mayFail(const Verdict &Surveyed) {
  return Surveyed.HasExcusedFault || Surveyed.Processed > LongestSurvey;
}

bool bpf::mayHaveLatentFault(const Program &Code, KernelVersion Kernel) {
  return mayFail(survey(Code, Kernel, UsualSetting));
}

/// The choices of a loader that may lead where \p Surveyed has been.
static SmallVector<VerifierOptions> chooseTrials(const Verdict &Surveyed,
                                                 KernelVersion Kernel) {
  constexpr size_t MostSingles = 12;
  SmallVector<VerifierOptions> Trials = {getOptions(Kernel, UsualSetting)};
  if (!Surveyed.ReadsSettings)
    return Trials;
  Trials.push_back(getOptions(Kernel, 1));
  Trials.emplace_back(getOptions(Kernel, UsualSetting)).DeniesFlags = true;
  // A number that one setting is compared with may be absurd for another.
  std::set<std::pair<uint64_t, uint64_t>> Singles;
  for (auto [At, Key] : Surveyed.KeysTested)
    if (std::optional<uint64_t> Tested = Surveyed.SettingsTested.lookup(At)) {
      Singles.emplace(Key, *Tested);
      if (*Tested)
        Singles.emplace(Key, *Tested + 1);
    }
  for (auto [Index, Single] : zip(seq(MostSingles), Singles))
    Trials.emplace_back(getOptions(Kernel, UsualSetting)).OneSetting = Single;
  return Trials;
}

// A survey also takes paths that no settings do, so it only tells whether to
// try any, and which.
std::optional<Verdict> bpf::findLatentFault(const Program &Code,
                                            KernelVersion Kernel) {
  Verdict Surveyed = survey(Code, Kernel, UsualSetting);
  if (!mayFail(Surveyed))
    return std::nullopt;
  unsigned Steps = 0;
  for (const VerifierOptions &Options : chooseTrials(Surveyed, Kernel)) {
    Verdict Result = verify(Code, Options);
    // A loader knows which helpers its kernel has.
    if (isFault(Code, Result) && Result.Kind != Fault::Unavailable) {
      Result.NeedsOtherSettings = false;
      return Result;
    }
    // Long walks are not worth repeating.
    if ((Steps += Result.Processed) > MaxInstructions)
      break;
  }
  return std::nullopt;
}
