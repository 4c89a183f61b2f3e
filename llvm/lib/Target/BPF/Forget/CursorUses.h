//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What depends on a number, and whether the verifier could do without its
// bounds.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_FORGET_CURSORUSES_H
#define LLVM_LIB_TARGET_BPF_FORGET_CURSORUSES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <optional>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Instruction;
class LoopInfo;
class ScalarEvolution;
class Use;
class Value;

namespace bpf {

/// Whether the verifier works out \p V from what it knows of the operands.
bool isFollowed(const Value &V);

class CursorUses {
public:
  /// Returns nothing if \p Cursor gets out of sight, as into a call.
  static std::optional<CursorUses> find(Value &Cursor);

  /// Adds what follows from the numbers that it is compared with, which may owe
  /// their bounds to it. Returns false if those get out of sight.
  bool addCompared(const DominatorTree &Dominators);

  /// The addresses and sizes that are made from it.
  ArrayRef<Use *> getAccesses() const { return Accesses; }
  bool isTested() const { return !Tests.empty(); }
  /// Whether each loop that tests it has a counter of its own as well.
  bool doLoopsEnd(const LoopInfo &Loops, ScalarEvolution &Evolution) const;
  /// Whether the verifier will accept those accesses on every path.
  bool areAccessesSafe(unsigned JumpWidth) const;

private:
  bool note(Use &U);
  /// Follows the values from the \p First on, but not to the users \p Skipped.
  bool follow(size_t First, function_ref<bool(Instruction &)> Skipped);

  SmallSetVector<Value *, 16> Derived;
  SmallVector<Use *> Accesses;
  SmallSetVector<BasicBlock *, 8> Tests;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_FORGET_CURSORUSES_H
