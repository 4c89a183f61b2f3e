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

#ifndef LLVM_LIB_TARGET_BPF_CHECK_PATIENT_H
#define LLVM_LIB_TARGET_BPF_CHECK_PATIENT_H

#include "Check/Examination.h"
#include "Support/Remedies.h"
#include <set>

namespace llvm::bpf {

/// Less is better: fewer kernels lost, then older ones, then a shorter walk.
struct Outcome {
  Outcome() = default;
  explicit Outcome(const Finding &F)
      : Faults(F.countFaults()),
        NewestLost(F.Rejections.empty() ? OldestKernel
                                        : F.Rejections[0].Kernel),
        Processed(F.MostProcessed), BothEnds(F.MostProcessed + F.Processed) {}
  bool operator<(const Outcome &Other) const {
    return std::tie(Faults, NewestLost, BothEnds) <
           std::tie(Other.Faults, Other.NewestLost, Other.BothEnds);
  }

  std::pair<size_t, size_t> Faults = {SIZE_MAX, SIZE_MAX};
  KernelVersion NewestLost = NewestKernel;
  unsigned Processed = 0;
  /// The longest walk and the newest kernel's, together.
  unsigned BothEnds = 0;
};

struct Patient {
  StringRef Name;
  /// Without remedies.
  const Finding *First = nullptr;
  Remedy Current = Remedy::None, Best = Remedy::None;
  Outcome BestOutcome = {};
  bool MayGamble = false;
  std::set<Remedy> Tried = {};
  bool IsInTreatment = true;
  /// Set if a remedy for a latent fault was dropped for the sake of the kernels
  /// before this.
  std::optional<KernelVersion> CurableFrom = std::nullopt;

  /// Notes how the current remedies did, and chooses the next.
  void review(const Finding *Found);

private:
  /// Returns false if none is left for the faults in \p Found.
  bool chooseRemedy(const Finding &Found);
  void noteIfWithheld(const Finding &Found);
};

/// The programs that are worth a trial of other layouts, if they then load.
StringSet<> findSlowPrograms(const Examination &Object);

/// Whether \p After is enough of a gain, on every kernel, for its code.
bool isFaster(const Finding &After, const Finding &Before);

/// A kernel that would run the program wrongly is worse than one that refuses.
bool losesKernel(const Finding &After, const Finding &Before);

/// A program that loads is judged with the settings in the object. Others may
/// undo a remedy, such as one that lets the verifier count a loop's rounds.
bool risksNewestKernel(const Finding &After, const Finding &Before);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CHECK_PATIENT_H
