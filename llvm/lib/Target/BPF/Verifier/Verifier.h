//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the kernel's verifier. It walks a program path by path, as a given
// Linux does for a privileged loader, and says what that would answer.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H

#include "Kernel/Limits.h"
#include "Verifier/Fault.h"
#include "Verifier/Program.h"
#include "Verifier/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm::bpf::model {

/// Values for some of the constants that only the loader knows, by key.
using Assignment = SmallVector<std::pair<uint64_t, uint64_t>, 0>;

struct VerifierOptions {
  KernelVersion Kernel = NewestKernel;
  /// Whether it is enough that a loader could make the program load. The
  /// settings then start with the values in the object, which is much cheaper.
  bool AnySettingsWillDo = false;
  /// Whether to try other values where the object's lead to a fault.
  bool TriesSettings = true;
  /// Whether to find only what some settings may reach, and at what cost. They
  /// keep their values, but a test of one goes both ways, and a fault ends only
  /// its path. This needs AnySettingsWillDo.
  bool SurveysSettings = false;
  /// Each setting is raised to this from its value in the object, and each of
  /// one byte is taken for a flag.
  uint64_t LeastSetting = 0;
  /// With that, the flags that are on in the object are off, and the kernel
  /// lacks each type, field and enumerator that the program asks for.
  bool DeniesFlags = false;
  /// With that too, the setting with this key has this value.
  std::optional<std::pair<uint64_t, uint64_t>> OneSetting;
  /// Whether to go on past what only the linker, the loader or a module knows,
  /// and to take that for harmless.
  bool Guesses = false;
  /// A walk that takes more instructions than this has no answer.
  unsigned Budget = MaxInstructions + 1;
};

struct Verdict {
  enum Answer : uint8_t { Accepted, Rejected, Unknown };
  Answer Is = Unknown;
  /// It is rejected with the values in the object, but may load with others.
  bool NeedsOtherSettings = false;
  bool ReadsSettings = false;
  /// Whether the walk has ended where a guess would have let it go on.
  bool NeedsGuess = false;
  /// Whether the walk needed Capability::UnsetStackReads.
  bool ReadsBelowStack = false;
  /// Whether a fault of the program's own has ended a path of a survey.
  bool HasExcusedFault = false;
  /// The kernel's "processed" count.
  unsigned Processed = 0;
  /// Why it is rejected, or what the model lacks, in one line. If there is a
  /// Subject, this is the rest of a sentence about that.
  std::string Reason;
  /// The slot that the reason is about.
  std::optional<unsigned> At;
  Fault Kind = Fault::Malformed;
  /// The register at fault, and what it holds.
  std::optional<unsigned> Subject;
  Value Culprit;
  /// The register with the size of the access at fault, if that varies.
  std::optional<unsigned> SizeRegister;
  /// The slot that took the reference or lock at fault.
  std::optional<unsigned> Cause;
  /// The slots of the calls that lead there, outermost first.
  SmallVector<unsigned, 2> Callers;
  /// The steps that lead there, each from first to before second. The first
  /// instruction that is processed is step 0.
  std::vector<std::pair<unsigned, unsigned>> Path;
  /// The instructions of those steps.
  struct Step {
    unsigned At : 31;
    /// Whether the walk could go on in two ways.
    unsigned Forks : 1;
  };
  std::vector<Step> Trail;
  /// What the walk took the loader to set.
  Assignment Settings;
  /// How often each slot was processed.
  std::vector<unsigned> Visits;
  /// In a survey, what each slot compared a setting with: one number, or
  /// nothing for several.
  SmallDenseMap<unsigned, std::optional<uint64_t>, 1> SettingsTested;
  /// The key of that setting, if it was compared as it was loaded.
  SmallDenseMap<unsigned, uint64_t, 1> KeysTested;
  /// Bytes of stack, for each function.
  std::vector<unsigned> StackDepths;

  /// The whole sentence, in which the subject is a register.
  std::string getSentence() const;
};

Verdict verify(const Program &Code, const VerifierOptions &Options);

/// Walks again, and calls \p Show for each instruction on the path of
/// \p Result, or if that has none, for every instruction. Its arguments are the
/// slot, and in words, what the instruction has changed.
void trace(const Program &Code, const VerifierOptions &Options,
           const Verdict &Result, function_ref<void(unsigned, StringRef)> Show);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_VERIFIER_H
