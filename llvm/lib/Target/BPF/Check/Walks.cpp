//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No list of a loader's settings is at hand. So all are raised together: to a
// small number, or to one that the program compares a setting with.
//
//===----------------------------------------------------------------------===//

#include "Check/Walks.h"
#include <set>

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

bool bpf::isFault(const Program &Code, const Verdict &Result) {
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
  return Options;
}

Verdict bpf::ask(const Program &Code, KernelVersion Kernel,
                 bool TriesSettings) {
  VerifierOptions Options = getOptions(Kernel);
  Options.TriesSettings = TriesSettings;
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

// A survey also takes paths that no settings do, so it only tells whether to
// try any, and which.
SmallVector<uint64_t> bpf::findTellingSettings(const Program &Code,
                                               KernelVersion Kernel) {
  constexpr uint64_t Usual = 3;
  constexpr size_t MostValues = 6;
  Verdict Surveyed = survey(Code, Kernel, Usual);
  std::set<uint64_t> Values;
  if (Surveyed.HasExcusedFault)
    for (std::optional<uint64_t> Tested :
         make_second_range(Surveyed.SettingsTested))
      Values.insert(Tested.value_or(1));
  Values.erase(0);
  while (Values.size() > MostValues)
    Values.erase(std::prev(Values.end()));
  if (Surveyed.HasExcusedFault || Surveyed.Processed > LongestSurvey)
    Values.insert(Usual);
  return to_vector(Values);
}

std::optional<Verdict> bpf::findLatentFault(const Program &Code,
                                            KernelVersion Kernel) {
  for (uint64_t Least : findTellingSettings(Code, Kernel))
    // A loader knows which helpers its kernel has.
    if (Verdict Result = verify(Code, getOptions(Kernel, Least));
        isFault(Code, Result) && Result.Kind != Fault::Unavailable) {
      Result.NeedsOtherSettings = false;
      return Result;
    }
  return std::nullopt;
}
