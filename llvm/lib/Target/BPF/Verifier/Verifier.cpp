//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A walk leaves open what only the loader knows. If it then meets a fault that
// rests on such a constant, further walks try values for it: a program is
// rejected only if none of them helps.
//
//===----------------------------------------------------------------------===//

#include "Support/NumberSet.h"
#include "Verifier/Walker.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

std::string Verdict::getSentence() const {
  return Subject ? ("r" + Twine(*Subject) + " " + Reason).str() : Reason;
}

/// What keeps a program from the verifier.
static bool isLoadable(const Program &Code, KernelVersion Kernel,
                       Verdict &Result) {
  auto Refuse = [&](Fault Kind, const Twine &Reason) {
    Result.Is = Verdict::Rejected;
    Result.Kind = Kind;
    Result.Reason = Reason.str();
    return false;
  };
  if (!Code.LoadError.empty())
    return Refuse(Fault::Unresolved, Code.LoadError);
  if (!Code.Kind) {
    Result.Reason =
        ("the section '" + Code.Section + "' does not tell the program's type")
            .str();
    return false;
  }
  if (Code.Kind->Type == ProgramType::Extension) {
    Result.Reason = "the program that it extends is needed";
    return false;
  }
  if (KernelVersion First = getFirstKernel(*Code.Kind); Kernel < First)
    return Refuse(Fault::Unavailable, "programs in section '" + Code.Section +
                                          "' need Linux " + First.str());
  if (Code.Code.size() > MaxInstructions)
    return Refuse(Fault::TooComplex, "it has more than a million instructions");
  if (Code.Functions.size() > MaxFunctions)
    return Refuse(Fault::TooComplex,
                  "it has more than " + Twine(MaxFunctions) + " functions");

  SmallSetVector<unsigned, 16> Maps;
  for (const auto &[At, Target] : Code.References)
    if (Target.Is == Reference::Map || Target.Is == Reference::MapValue)
      Maps.insert(Target.Index);
  if (Maps.size() > MaxUsedMaps)
    return Refuse(Fault::TooComplex,
                  "it uses more than " + Twine(MaxUsedMaps) + " maps");
  return true;
}

namespace {
class Search {
public:
  Search(const Program &Code, const VerifierOptions &Options, const Flow &Facts)
      : Code(Code), Options(Options), Facts(Facts) {}

  Verdict run();

private:
  const Program &Code;
  const VerifierOptions &Options;
  const Flow &Facts;
  Assignment Fixed;
  unsigned WalksLeft = 100, InstructionsLeft = 2 * MaxInstructions;
};
} // namespace

/// Those that a comparison tells apart, the ends, and for \p IsSize some
/// between.
static NumberSetVector<uint64_t>
getCandidates(const Setting &Open, ArrayRef<uint64_t> Compared, bool IsSize) {
  NumberSetVector<uint64_t> Values;
  Values.insert_range(ArrayRef<uint64_t>{Open.Default, 0, 1, Open.Largest});
  if (IsSize)
    for (uint64_t Size : {16, 64, 256, 2048})
      Values.insert(Size & Open.Largest);
  for (uint64_t Constant : Compared)
    for (uint64_t Near : {Constant - 1, Constant, Constant + 1})
      Values.insert(Near & Open.Largest);
  return Values;
}

Verdict Search::run() {
  Walker Walk(Code, Options, Facts, Fixed);
  Verdict Result = Walk.run();
  if (Result.Is != Verdict::Rejected || !Walk.restsOnLoader())
    return Result;

  auto IsRefusedWith = [&](uint64_t Key, uint64_t Value) {
    if (!WalksLeft || InstructionsLeft < Result.Processed)
      return false;
    --WalksLeft;
    InstructionsLeft -= Result.Processed;
    Fixed.push_back({Key, Value});
    Verdict Other = run();
    Fixed.pop_back();
    return Other.Is == Verdict::Rejected;
  };
  ArrayRef<Setting> Open = Walk.getSettingsRead();
  // Trying values for a walk that is too long would take too long.
  bool IsLong =
      Options.AnySettingsWillDo &&
      is_contained({Fault::TooComplex, Fault::TooManyBranches}, Result.Kind);
  if (Options.TriesSettings && !Open.empty() && !IsLong &&
      all_of(
          getCandidates(Open.back(), Walk.getComparedConstants(),
                        is_contained({Fault::MemoryBounds, Fault::PacketBounds,
                                      Fault::StackBounds, Fault::BadSize},
                                     Result.Kind)),
          [&](uint64_t Value) {
            return IsRefusedWith(Open.back().Key, Value);
          }))
    return Result;
  Result.Is = Verdict::Unknown;
  Result.Reason =
      "with some of the values that a loader may set, " + Result.getSentence();
  Result.Subject.reset();
  Result.NeedsOtherSettings = Options.AnySettingsWillDo;
  return Result;
}

Verdict model::verify(const Program &Code, const VerifierOptions &Options) {
  Verdict Result;
  if (!isLoadable(Code, Options.Kernel, Result))
    return Result;
  std::optional<Flow> Facts = analyzeFlow(Code, Options.Kernel, Result);
  return Facts ? Search(Code, Options, *Facts).run() : Result;
}

void model::trace(const Program &Code, const VerifierOptions &Options,
                  const Verdict &Result,
                  function_ref<void(unsigned, StringRef)> Show) {
  Verdict Unused;
  if (!isLoadable(Code, Options.Kernel, Unused))
    return;
  std::optional<Flow> Facts = analyzeFlow(Code, Options.Kernel, Unused);
  if (!Facts)
    return;
  ArrayRef<std::pair<unsigned, unsigned>> Rest = Result.Path;
  Walker(Code, Options, *Facts, Result.Settings)
      .run([&](unsigned Step, unsigned At, const State &Before,
               const State &After) {
        while (!Rest.empty() && Step >= Rest[0].second)
          Rest = Rest.drop_front();
        if (Result.Path.empty() || (!Rest.empty() && Step >= Rest[0].first))
          Show(At, describeChanges(Code, Before, After));
      });
}
