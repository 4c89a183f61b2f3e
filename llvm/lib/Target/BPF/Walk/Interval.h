//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The numbers that a register may hold, and what instructions make of them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_INTERVAL_H
#define LLVM_LIB_TARGET_BPF_WALK_INTERVAL_H

#include "Machine/InstrFacts.h"

namespace llvm::bpf {

/// A ConstantRange of 64 bits that is cheap to copy. It includes both ends, and
/// may wrap.
struct Interval {
  uint64_t Low = 0, High = UINT64_MAX;

  static Interval exactly(uint64_t Number) { return {Number, Number}; }
  static Interval ofWidth(unsigned Bits) { return {0, maxUIntN(Bits)}; }

  uint64_t getSpan() const { return High - Low; }
  /// Whether little is known beyond, perhaps, that it is not null.
  bool isUnbounded() const { return getSpan() > INT64_MAX; }
  bool contains(Interval Other) const {
    return getSpan() == UINT64_MAX || (Other.Low - Low <= Other.High - Low &&
                                       Other.High - Low <= getSpan());
  }
  bool operator==(Interval Other) const {
    return Low == Other.Low && High == Other.High;
  }
};

using Operands = std::pair<Interval, Interval>;

Interval compute(AluOp Op, bool Is32, Operands Before);

/// The operands where \p Cond comes out as \p Holds, if it can.
std::optional<Operands> assume(Condition Cond, bool Is32, bool Holds,
                               Operands Before);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_INTERVAL_H
