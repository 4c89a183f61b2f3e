//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the variables of a function to which each of its values may point.
//
// It follows addresses as the verifier does: through numbers, assembly and the
// stack itself, but through no other memory. The order of instructions does
// not count.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_STACKTARGETS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_STACKTARGETS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"
#include <map>

namespace llvm::bpf {

class StackTargets {
public:
  /// Nothing stands for any.
  using Offset = std::optional<int64_t>;
  using Targets = SmallMapVector<const AllocaInst *, Offset, 2>;

  explicit StackTargets(const Function &F);

  /// The variables that \p I may write to.
  Targets getWritten(const Instruction &I) const;

private:
  Targets get(const Value *V) const { return Values.lookup(V); }
  Targets getOperandTargets(const Instruction &I) const;
  Targets load(const Targets &From) const;
  void store(const Targets &To, const Targets &Stored);
  Targets getReachable(const Instruction &I) const;
  Targets evaluate(const Instruction &I);

  DenseMap<const Value *, Targets> Values;
  DenseMap<const AllocaInst *, std::map<Offset, Targets>> Contents;
  bool HasGrown = false;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_STACKTARGETS_H
