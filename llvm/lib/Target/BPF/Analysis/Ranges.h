//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bounds of integers, as the verifier will know them or as they truly are.
// One engine serves both viewpoints, so that the two answers differ only where
// the verifier really lacks a rule, and never by an accident of method.
//
// The verifier follows each path and the engine joins them, so the verifier may
// know more than the engine says. The engine's truth is never wrong.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_RANGES_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_RANGES_H

#include "Analysis/Conditions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/KnownBits.h"
#include <memory>

namespace llvm::bpf {

/// Answers for the functions of one module, and remembers. New instructions do
/// no harm, but after any other change to a function call forget().
class Ranges {
public:
  /// Makes the program's viewpoint.
  Ranges() = default;
  /// Makes the verifier's viewpoint, which sees \p Truth where it has
  /// constants.
  Ranges(Ranges &Truth, unsigned JumpWidth)
      : View{true, JumpWidth}, Truth(&Truth) {}

  Viewpoint getViewpoint() const { return View; }

  ConstantRange getRange(Value *V, Position At) {
    return getLowBits(V, V->getType()->getIntegerBitWidth(), At);
  }
  /// The range of the \p Width lowest bits of \p V.
  ConstantRange getLowBits(Value *V, unsigned Width, Position At);
  KnownBits getKnownBits(Value *V, Position At) {
    return getRange(V, At).toKnownBits();
  }

  /// The range that \p I would have if it were computed at \p At, from
  /// operands whose ranges \p GetOperand gives.
  ConstantRange
  applyVerifierRule(Instruction &I,
                    function_ref<ConstantRange(Value *)> GetOperand);

  /// Whether the verifier will know \p V as a constant on each path, as it does
  /// the counter of a loop.
  bool isConstantOnEachPath(Value *V);

  const DominatorTree &getDominators(Function &F) { return getIndex(F).DT; }

  /// Records that \p Copy has the value of \p Original wherever it is used.
  void noteCopy(Instruction &Copy, Value *Original) {
    getIndex(*Copy.getFunction()).Originals[&Copy] = Original;
  }
  /// Undoes noteCopy.
  Value *getOriginal(Value *V, Function &F) {
    return getIndex(F).Originals.lookup_or(V, V);
  }

  /// Drops all that is known of \p F.
  void forget(const Function &F);

private:
  /// What branches say of one value.
  struct Tests {
    /// The numbers of low bits that are constrained.
    SmallVector<unsigned, 2> Widths;
    /// The places in reverse post-order of the first and last such branch.
    unsigned First, Last;
  };
  using Key = std::tuple<Value *, unsigned, BasicBlock *, Value *, unsigned>;
  struct FunctionIndex {
    DominatorTree DT;
    DenseMap<const BasicBlock *, unsigned> Order;
    DenseMap<Value *, Tests> Tested;
    DenseMap<Value *, bool> ConstantOnEachPath;
    DenseMap<Value *, Value *> Originals;
    DenseMap<Key, ConstantRange> Cache;
  };

  FunctionIndex &getIndex(Function &F);
  void remember(FunctionIndex &Index, const Key &K, const ConstantRange &R);

  ConstantRange applyTests(Value *V, ConstantRange Known, Position At);
  ConstantRange applyRelations(Value *V, ConstantRange Known, Position At);
  bool teachesVerifier(const Comparison &C);
  ConstantRange getAssumedRegion(Value *V, unsigned Width, Position At);
  ConstantRange getRegionOnEntry(Value *V, unsigned Width, BasicBlock *BB);

  ConstantRange evaluate(Value *V, unsigned Width, Position At);
  ConstantRange evaluateArgument(Argument &Arg);
  ConstantRange evaluateCall(CallBase &Call);
  ConstantRange evaluatePhi(PHINode &Phi, unsigned Width);
  ConstantRange evaluateLoopPhi(PHINode &Phi, const ConstantRange &Start,
                                ArrayRef<Use *> BackEdges);
  ConstantRange evaluateForVerifier(Instruction &I, unsigned Width);
  ConstantRange evaluateForProgram(Instruction &I, unsigned Width, Position At);

  Viewpoint View;
  Ranges *Truth = nullptr;
  DenseMap<const Function *, std::unique_ptr<FunctionIndex>> Indexes;
  /// The ranges that are being tried for the variables of loops, and what has
  /// been remembered on the strength of them.
  SmallDenseMap<const PHINode *, ConstantRange> Hypotheses;
  SmallVector<std::pair<FunctionIndex *, Key>> Provisional;
  unsigned Depth = 0;
};

/// Whether \p I is a division or remainder of settings or CO-RE values, which a
/// repair turns into arithmetic that the verifier follows.
bool isKnownQuotient(const Instruction &I);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_RANGES_H
