//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Estimates in how many forms the verifier meets a number: as so many
// constants, or with so many different bounds. Each form keeps its paths from
// the others.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_FORGET_VARIETIES_H
#define LLVM_LIB_TARGET_BPF_FORGET_VARIETIES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Instruction;
class Loop;
class LoopInfo;
class Value;

namespace bpf {

class Varieties {
public:
  /// The estimates go no higher.
  static constexpr unsigned Many = 8;

  /// The loops must be in LCSSA form.
  explicit Varieties(const LoopInfo &Loops) : Loops(Loops) {}

  /// Within one round of each loop around \p V. It is zero if the verifier
  /// knows nothing of \p V.
  unsigned get(Value &V, unsigned Depth = 0);
  /// Whether the paths through one round of \p L give \p Next different forms.
  bool differsWithinRound(Instruction &Next, const Loop &L);

  void noteForgotten(Value &V) {
    Forgotten.insert(&V);
    Known.clear();
  }

private:
  unsigned estimate(Instruction &I, unsigned Depth);

  const LoopInfo &Loops;
  SmallPtrSet<Value *, 8> Forgotten;
  DenseMap<Value *, unsigned> Known;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_FORGET_VARIETIES_H
