//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the modelled kernels say to each program of an object.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_EXAMINATION_H
#define LLVM_LIB_TARGET_BPF_CHECK_EXAMINATION_H

#include "Loader/Object.h"
#include "Verifier/Verifier.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;
} // namespace llvm

namespace llvm::bpf {

struct Rejection {
  KernelVersion Kernel;
  model::Verdict Why;
};

bool hasKernel(ArrayRef<Rejection> Rejections, KernelVersion Kernel);

struct Finding {
  model::Program Code;
  /// By the newest kernel that accepts the program; else 0.
  unsigned Processed = 0;
  /// By any that accepts it.
  unsigned MostProcessed = 0;
  /// Newest first.
  std::vector<Rejection> Rejections;
  bool IsRejectedByAll = false;
  /// The other kernels' faults that only other settings or a guess lead to.
  /// Newest first.
  std::vector<Rejection> Latent;
  /// Older kernels that were not asked, after a newer one had rejected it.
  unsigned NumInDoubt = 0;

  /// Whether the model had to leave some paths on the newest kernel unwalked.
  bool IsUnsure = false;
  bool ReadsSettings = false;
  /// Whether the walk has met something that the object does not define.
  bool NeedsGuess = false;
  /// Whether one of its functions makes the verifier forget a cursor or a sum.
  bool Forgets = false;

  /// Whether other settings make it fail, or lengthen its walk far more, unlike
  /// \p Before.
  bool dependsMoreOnSettings(const Finding &Before) const;
  bool hasFaults() const { return !Rejections.empty() || !Latent.empty(); }
  bool hasFaultOn(KernelVersion Kernel) const {
    return hasKernel(Rejections, Kernel) || hasKernel(Latent, Kernel);
  }
  /// How many kernels refuse it, and how many more may. Less is better.
  std::pair<size_t, size_t> countFaults() const {
    return {countRefusals(), Latent.size()};
  }
  size_t countRefusals() const { return Rejections.size() + NumInDoubt; }
  bool isLarge() const { return Code.Code.size() > 1000; }
};

bool hasCallbacks(const model::Program &Code);

/// The programs that get each of these tests, however large they are.
struct Suspicions {
  StringSet<> OnEveryKernel, WithOtherSettings;
};

/// Stays where it is made, since its findings point into it.
class Examination {
public:
  /// The programs called \p Exempt are left out. So are all, if the object
  /// cannot be read. If \p IsRough, what is too complex for one kernel is taken
  /// to be so for the older ones. Those that forget cursors in \p Compiled
  /// count as \p Suspects.
  Examination(SmallString<0> Object, const Module &Compiled,
              const StringSet<> &Exempt, const Suspicions &Suspects,
              bool IsRough);
  Examination(const Examination &) = delete;

  MemoryBufferRef getObject() const { return {Bytes, ""}; }
  ArrayRef<Finding> getFindings() const { return Findings; }
  const Finding *find(StringRef Program) const;

private:
  SmallString<0> Bytes;
  loader::Options Given;
  std::optional<loader::Object> Contents;
  std::vector<Finding> Findings;
};

/// What the attempts have shown of programs, even if they still do not load.
struct Insights {
  /// Those for which a proof was sought, and those whose accesses are in
  /// bounds.
  StringSet<> Doubted, Proved;
  /// The attempt in which only unproved accesses were left to the verifier. A
  /// fault there is the program's, where the first may have been ours.
  StringMap<std::shared_ptr<const Examination>> Guarded;
  /// The oldest kernel to which a remedy for a latent fault would keep each.
  StringMap<KernelVersion> CurableFrom;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CHECK_EXAMINATION_H
