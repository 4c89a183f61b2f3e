//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the branches that lead to a point in a function have established.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_CONDITIONS_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_CONDITIONS_H

#include "Analysis/Comparison.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/ConstantRange.h"

namespace llvm {
class BasicBlockEdge;
class DominatorTree;

namespace bpf {

/// Whose knowledge is asked for.
struct Viewpoint {
  /// If set, it is what Linux 6.1 and every later verifier derives from the
  /// instructions. Otherwise it is what is true whenever the program runs.
  bool IsVerifier = false;
  /// The fewest bits that a jump compares.
  unsigned JumpWidth = 32;

  /// Whether \p V is compared in its own register, and not in an extended copy.
  bool isComparedInPlace(const Value *V, bool IsSigned = false) const;
};

/// A block, perhaps with one more thing assumed: that control leaves it by a
/// given edge, or that a select in it picks a given operand.
struct Position {
  BasicBlock *Block;
  /// A successor of the block, a condition, or null.
  Value *Assumed = nullptr;
  /// The value of that condition.
  bool Holds = true;

  static Position onEdge(BasicBlock *From, BasicBlock *To);
  /// Where the value in \p U matters.
  static Position ofUse(const Use &U);
};

/// Appends the comparisons that \p At assumes on top of its block.
void findAssumedComparisons(Position At, SmallVectorImpl<Comparison> &Found);

/// Each comparison that a branch of \p F makes sure of, with the edge it holds
/// on.
SmallVector<std::pair<Comparison, BasicBlockEdge>, 0>
findBranchComparisons(Function &F);

/// The comparisons that hold at \p At, nearest first. It looks a fixed
/// distance back.
SmallVector<Comparison> findDominatingComparisons(Position At,
                                                  const DominatorTree &DT);

/// Calls \p Learn with each value that is constrained by the low bits of
/// \p Tested lying in \p Region, \p Tested included. Each range is that of as
/// many low bits of the value as it is wide.
void propagateRegion(Value *Tested, const ConstantRange &Region, Viewpoint View,
                     function_ref<void(Value *, const ConstantRange &)> Learn);

/// Returns the value that \p V is a plain copy of, or null.
Value *getCopiedValue(Value *V);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_CONDITIONS_H
