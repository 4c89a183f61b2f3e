//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The gap between what the verifier will know of a quantity and what it needs
// to. If the program itself implies the bound, the gap is closed by
// instructions that change nothing when the program runs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_REPAIR_GAPS_H
#define LLVM_LIB_TARGET_BPF_REPAIR_GAPS_H

#include "Kernel/Limits.h"
#include "Repair/Repairs.h"

namespace llvm::bpf {

/// The verifier refuses a variable offset or a size beyond this.
inline constexpr int64_t LargestOffset = MaxPointerOffset - 1;
/// It cannot follow a loop for more rounds than this.
inline constexpr int64_t MostRounds = 1 << 16;

/// Signed bounds, both included.
struct SignedRange {
  int64_t Min, Max;

  SignedRange(int64_t Min, int64_t Max) : Min(Min), Max(Max) {}
  SignedRange(const ConstantRange &R)
      : Min(R.getSignedMin().getSExtValue()),
        Max(R.getSignedMax().getSExtValue()) {}
  bool contains(SignedRange Other) const {
    return Min <= Other.Min && Other.Max <= Max;
  }
};

/// A value, extended to 64 bits and scaled in the block \p UsedIn.
struct Term {
  Value *Index;
  int64_t Scale;
  BasicBlock *UsedIn;
  bool IsSigned = true;
};

/// A sum of terms that needs a bound.
struct Quantity {
  SmallVector<Term, 2> Terms;
  Position At;
};

/// What the verifier will know of a quantity, needs to, and could be shown.
struct Gap {
  SignedRange Known, Needed, True;
};

class GapCloser {
protected:
  GapCloser(Function &F, Repairer &R) : F(F), R(R) {}

  ConstantRange getRange(Ranges &View, const Quantity &Q);
  std::optional<Gap> findGap(const Quantity &Q, SignedRange Needed);
  std::optional<Gap> findAnyGap(const Quantity &Q, int64_t Largest,
                                bool NeedsMin = false);
  Value *close(const Quantity &Q, Gap &G, Instruction *Before, StringRef What);

  Function &F;
  Repairer &R;
  /// A survey only collects the values that lack a bound, in the hope that
  /// restating their checks will do.
  bool IsSurvey = true;
  SmallVector<Value *> Lacking;

private:
  SignedRange getTrueBounds(const Quantity &Q, SignedRange Wanted);
  ConstantRange getRecomputedRange(Value *V, BasicBlock *BB, unsigned Depth);
  Value *recompute(Value *V, IRBuilderBase &Builder, unsigned Depth);
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_REPAIR_GAPS_H
